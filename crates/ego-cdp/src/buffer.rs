use std::collections::VecDeque;

use serde_json::value::RawValue;

use crate::Event;

pub const EVENT_CAPACITY: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;

pub struct BufferedEvent {
    pub method: Box<str>,
    pub params: Box<RawValue>,
}

/// The newest [`EVENT_CAPACITY`] events, kept as they came. Fewer, if they are over 64 MB together.
#[derive(Default)]
pub struct EventBuffer {
    events: VecDeque<BufferedEvent>,
    bytes: usize,
    dropped: usize,
}

impl EventBuffer {
    pub fn push(&mut self, event: &Event) {
        self.bytes += event.params.get().len();
        while (self.events.len() == EVENT_CAPACITY || self.bytes > MAX_BYTES)
            && let Some(oldest) = self.events.pop_front()
        {
            self.bytes -= oldest.params.get().len();
            self.dropped += 1;
        }
        self.events.push_back(BufferedEvent { method: event.method.into(), params: event.params.to_owned() });
    }

    /// Empties the buffer. Also gives the number of older events that did not fit.
    pub fn drain(&mut self) -> (VecDeque<BufferedEvent>, usize) {
        let Self { events, dropped, .. } = std::mem::take(self);
        (events, dropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_events_go_and_are_counted() {
        let mut buffer = EventBuffer::default();
        for number in 0..EVENT_CAPACITY + 3 {
            let params = RawValue::from_string(number.to_string()).unwrap();
            buffer.push(&Event { method: "Test.tick", session: None, params: &params });
        }
        let (events, dropped) = buffer.drain();
        assert_eq!((events.len(), dropped, events[0].params.get()), (10_000, 3, "3"));
        assert_eq!(buffer.drain().1, 0);

        let params = RawValue::from_string("1".repeat(1 << 20)).unwrap();
        (0..70).for_each(|_| buffer.push(&Event { method: "Test.large", session: None, params: &params }));
        assert_eq!(buffer.drain().1, 6);
    }
}
