//! The sequence loop.

use vlhtrack_core::Error;

use super::*;
use crate::{FrameEvent, run_sequence};

#[test]
fn frames_arrive_in_order_and_a_callback_error_stops_the_loop() {
    let frame = draw_target(START);
    for prefetch in [None, Some(0), Some(3)] {
        let (mut fixture, mut events) = (Fixture::new(Mode::Fast, false), Vec::new());
        let read_frame =
            |number| if number == 3 { Err(Error::Invalid("damaged".into())) } else { Ok(&frame) };
        let result = run_sequence(&mut fixture.tracker, 2.., prefetch, read_frame, |event| {
            events.push(match event {
                FrameEvent::Tracked { number, .. } => Ok(number),
                FrameEvent::Unreadable { number, .. } => Err(number),
            });
            if events.len() < 3 { Ok(()) } else { Err(Error::Invalid("stopped".into())) }
        });
        assert_eq!(result.unwrap_err().to_string(), "stopped");
        assert_eq!(events, [Ok(2), Err(3), Ok(4)]);
    }
}
