//! Valid, corrupt and oversized ZIPs.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ndarray::{Array4, Axis};
use vlhtrack_formats::{ByteRange, Folder, ReadAt, Source};

use crate::support::{create_cube, encode_photo, expect_error, open_files, scan_files};
use crate::writers::{encode_npy, encode_zip};

fn encode_frame() -> Vec<u8> {
    encode_npy(create_cube().view().into_dyn(), "<f4", false)
}

#[test]
fn benchmark_of_zips_opens_and_a_truncated_zip_fails_only_its_own_sequence() {
    let encode_sequence = |prefix: &str| {
        let files =
            [("1.npy", encode_frame()), ("2.npy", encode_frame()), ("init_rect.txt", b"1 2 3 4".into())];
        encode_zip(files.map(|(name, bytes)| (format!("{prefix}{name}"), bytes)), true)
    };
    let files = [
        ("HSI-NIR/bee.zip", encode_sequence("")),
        ("HSI-VIS/bee.ZIP", encode_sequence("bee\\HSI\\")),
        ("HSI-VIS/车.zip", encode_sequence("./车/")),
        ("HSI-VIS/cut.zip", encode_sequence("")[..900].to_vec()),
    ];
    let nested = [("all.zip", encode_zip(files.clone(), true))];
    for benchmark in [scan_files(files).unwrap(), scan_files(nested).unwrap()] {
        assert_eq!(benchmark.names(), ["cut", "nir-bee", "vis-bee", "车"]);
        let message = expect_error(benchmark.open(0, &Default::default()));
        assert!(message.ends_with("cut.zip: the file is not in ZIP format, or it is truncated"), "{message}");
        for index in 1..4 {
            let sequence = benchmark.open(index, &Default::default()).unwrap();
            assert_eq!(sequence.frame(2).unwrap().values(), create_cube());
            assert!(sequence.first_box().unwrap().is_some());
        }
    }
}

#[test]
fn flipped_bit_is_detected_in_stored_and_deflated_entries() {
    for is_deflated in [false, true] {
        let mut bytes = encode_zip([("1.npy", encode_frame())], is_deflated);
        bytes[2000] ^= 1;
        assert!(expect_error(open_files([("a.zip", bytes)])).contains("a.zip/1.npy: "));
    }
}

#[test]
fn zip_bombs_are_rejected() {
    let innermost = encode_zip([("1.npy", encode_frame())], true);
    let deeply_nested = (0..3).fold(innermost, |inner, _| encode_zip([("z.zip", inner)], true));
    assert!(expect_error(open_files([("a.zip", deeply_nested)])).contains("nested"));
    let nested_zeros = encode_zip([("z.zip", vec![0; 2 << 20])], true);
    assert!(expect_error(open_files([("a.zip", nested_zeros)])).contains("bomb"));

    let valid = encode_zip([("1.png", encode_photo(image::ImageFormat::Png))], true);
    let entry_offset = valid.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    // The fields are the compressed and the uncompressed size in the central directory.
    for (field_offset, expected) in [(20, "bomb"), (24, "cannot hold")] {
        let mut oversized = valid.clone();
        oversized[entry_offset + field_offset + 3] = 0x7F;
        assert!(expect_error(open_files([("a.zip", oversized)])).contains(expected));
    }
}

/// A source with one file, `a.zip`, that counts the bytes that are read.
#[derive(Clone)]
struct CountingSource {
    bytes: Arc<Vec<u8>>,
    read_count: Arc<AtomicUsize>,
}

impl ReadAt for CountingSource {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read_count.fetch_add(buffer.len(), Relaxed);
        self.bytes.read_at(offset, buffer)
    }
}

impl Source for CountingSource {
    fn list_paths(&self) -> Vec<String> {
        vec!["a.zip".into()]
    }

    fn open(&self, _: &str) -> io::Result<ByteRange> {
        Ok(ByteRange::new(self.clone(), self.bytes.len() as u64))
    }
}

#[test]
fn opening_reads_under_a_tenth_of_the_zip_and_frames_have_random_access() {
    let video = Array4::from_shape_fn((1500, 20, 20, 5), |(t, y, x, b)| {
        (t * 7919 + y * 311 + x * 17 + b) as f32 * 0.37
    });
    let frame_files = video
        .outer_iter()
        .enumerate()
        .map(|(index, frame)| (format!("{index}.npy"), encode_npy(frame.into_dyn(), "<f4", false)));
    let video_file = ("v.npy", encode_npy(video.view().into_dyn(), "<f4", false));
    for bytes in [encode_zip(frame_files, false), encode_zip([video_file], true)] {
        let source = CountingSource { bytes: Arc::new(bytes), read_count: Arc::default() };
        let sequence = Folder::new(source.clone(), "").unwrap().open(0, &Default::default()).unwrap();
        assert_eq!(sequence.info().frames, 1500);
        assert!(source.read_count.load(Relaxed) * 10 < source.bytes.len());
        for index in [1499, 700, 0, 1100, 524] {
            assert_eq!(sequence.frame(index + 1).unwrap().values(), video.index_axis(Axis(0), index));
        }
    }
}

#[test]
fn a_wrapped_entry_count_without_zip64_lists_every_file() {
    const FILE_COUNT: usize = (1 << 16) + 4;
    let frame = encode_npy(ndarray::Array3::zeros((2, 2, 2)).into_dyn().view(), "|u1", false);
    let mut zip = encode_zip((1..=FILE_COUNT).map(|number| (format!("{number}.npy"), frame.clone())), false);
    // Removes the ZIP64 end record and its locator, and truncates both counts to 16 bits.
    let end_offset = zip.len() - 22;
    zip[end_offset + 8..][..4].copy_from_slice(&[4, 0, 4, 0]);
    let zip64_record: Vec<u8> = zip.drain(end_offset - 76..end_offset).collect();
    zip[end_offset - 76 + 12..][..8]
        .copy_from_slice(&[&zip64_record[40..44], &zip64_record[48..52]].concat());
    assert_eq!(open_files([("a.zip", zip)]).unwrap().info().frames, FILE_COUNT);
}

#[test]
fn gbk_names_are_decoded() {
    let mut zip = encode_zip([("a/????/1.npy", encode_frame()), ("a/b/1.npy", encode_frame())], false);
    while let Some(offset) = zip.windows(6).position(|window| window == b"/????/") {
        zip[offset + 1..][..4].copy_from_slice(&[0xC6, 0xFB, 0xB3, 0xB5]);
    }
    assert_eq!(scan_files([("a.zip", zip)]).unwrap().names(), ["b", "汽车"]);
}
