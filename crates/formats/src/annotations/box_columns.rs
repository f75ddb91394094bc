//! Converts the numbers of a box file's row to a box: by the header's column names, or as a polygon.

use vlhtrack_core::Rect;

/// What a column holds along one axis.
#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Start,
    End,
    Centre,
    Size,
}

/// The axis (0 for x, 1 for y) and the quantity of each of four columns.
#[derive(Clone, Copy)]
pub struct Columns([(usize, Quantity); 4]);

fn parse_column(name: &str) -> Option<(usize, Quantity)> {
    const NAMES: [(Quantity, [&str; 2]); 4] = [
        (Quantity::Start, ["x x0 xmin minx xtl tlx left xleft", "y y0 ymin miny ytl tly top ytop"]),
        (Quantity::End, ["x2 xmax maxx xbr brx right xright", "y2 ymax maxy ybr bry bottom ybottom"]),
        (
            Quantity::Centre,
            ["cx xc xcenter xcentre centerx centrex", "cy yc ycenter ycentre centery centrey"],
        ),
        (Quantity::Size, ["w width", "h height"]),
    ];
    NAMES.iter().find_map(|(quantity, names)| {
        Some((names.iter().position(|names| names.split(' ').any(|known| known == name))?, *quantity))
    })
}

impl Columns {
    pub const XYWH: Self =
        Self([(0, Quantity::Start), (1, Quantity::Start), (0, Quantity::Size), (1, Quantity::Size)]);

    /// Returns `None` unless `names` are four known column names.
    pub fn parse(names: &[&str]) -> Option<Self> {
        let names = names.iter().map(|name| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""));
        let names: Vec<String> =
            names.map(|name| name.trim_start_matches("bbox").trim_start_matches("bb").into()).collect();
        // x1 is the far corner after x0, and otherwise the near one.
        let has_zero = names.iter().any(|name| name == "x0");
        let columns =
            names.iter().map(|name| parse_column(&name.replace('1', if has_zero { "2" } else { "0" })));
        Some(Self(columns.collect::<Option<Vec<_>>>()?.try_into().ok()?))
    }

    /// Returns `None` if the columns do not determine a box.
    pub fn to_rect(self, numbers: [f64; 4]) -> Option<Rect> {
        let [x, y] = [0, 1].map(|axis| {
            let get = |quantity| Some(numbers[self.0.iter().position(|column| *column == (axis, quantity))?]);
            match [Quantity::Start, Quantity::End, Quantity::Centre, Quantity::Size].map(get) {
                [Some(start), None, None, Some(size)] => Some((start, size)),
                [Some(start), Some(end), None, None] => Some((start, end - start)),
                [None, None, Some(centre), Some(size)] => Some((centre - size / 2.0, size)),
                _ => None,
            }
        });
        x.zip(y).map(|((x, w), (y, h))| Rect::new(x, y, w, h))
    }
}

/// Returns the box around VOT's four corners `x1, y1 … x4, y4`, or `None` if they are not a convex polygon's.
pub fn enclose_polygon(numbers: [f64; 8]) -> Option<Rect> {
    let corners = numbers.as_chunks::<2>().0;
    let turns = [0, 1, 2, 3].map(|index| {
        let [[ax, ay], [bx, by], [cx, cy]] = [0, 1, 2].map(|step| corners[(index + step) % 4]);
        (bx - ax) * (cy - by) - (by - ay) * (cx - bx)
    });
    let is_concave = turns.iter().any(|turn| *turn > 0.0) && turns.iter().any(|turn| *turn < 0.0);
    corners
        .iter()
        .map(|[x, y]| Rect::new(*x, *y, 0.0, 0.0))
        .reduce(|a, b| a.union(&b))
        .filter(|_| !is_concave)
}
