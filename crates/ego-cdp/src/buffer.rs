use std::collections::VecDeque;

use miniz_oxide::{deflate, inflate};
use serde_json::value::RawValue;

use crate::Event;
use crate::protocol::SessionId;

pub const EVENT_CAPACITY: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;
const BLOCK_BYTES: usize = 64 << 10;
const FASTEST: u8 = 1;

pub struct BufferedEvent {
    pub method: Box<str>,
    /// Empty for an event of the browser itself.
    pub session: SessionId,
    pub params: Box<RawValue>,
}

/// The newest [`EVENT_CAPACITY`] events, or fewer if they are over 64 MB together.
///
/// Few are ever read, and they repeat themselves, so they are held compressed.
#[derive(Default)]
pub struct EventBuffer {
    blocks: VecDeque<Block>,
    /// Each event's method, session and params, with a zero after each.
    newest: String,
    newest_count: usize,
    dropped: usize,
}

struct Block {
    compressed: Box<[u8]>,
    count: usize,
    bytes: usize,
}

impl EventBuffer {
    pub fn push(&mut self, event: &Event) {
        let session = event.session.as_ref().map_or("", |session| &session.0);
        self.newest.extend([event.method, "\0", session, "\0", event.params.get(), "\0"]);
        self.newest_count += 1;
        if self.newest.len() < BLOCK_BYTES {
            return;
        }
        let compressed = deflate::compress_to_vec(self.newest.as_bytes(), FASTEST).as_slice().into();
        self.blocks.push_back(Block { compressed, count: self.newest_count, bytes: self.newest.len() });
        self.newest.clear();
        self.newest_count = 0;
        while self.blocks.iter().skip(1).map(|block| block.count).sum::<usize>() >= EVENT_CAPACITY
            || self.blocks.iter().map(|block| block.bytes).sum::<usize>() > MAX_BYTES
        {
            self.dropped += self.blocks.pop_front().map_or(0, |oldest| oldest.count);
        }
    }

    /// Reads the buffer, and empties it.
    pub fn drain(&mut self) -> (VecDeque<BufferedEvent>, usize) {
        std::mem::take(self).read()
    }

    /// Also gives the number of older events that did not fit.
    pub fn read(&self) -> (VecDeque<BufferedEvent>, usize) {
        let Self { blocks, newest, dropped, .. } = self;
        let expand = |block: &Block| String::from_utf8(inflate::decompress_to_vec(&block.compressed).ok()?).ok();
        let mut events = VecDeque::new();
        for text in blocks.iter().filter_map(expand).chain([newest.clone()]) {
            let mut fields = text.split('\0');
            while let (Some(method), Some(session), Some(Ok(params))) =
                (fields.next(), fields.next(), fields.next().map(serde_json::from_str))
            {
                events.push_back(BufferedEvent { method: method.into(), session: SessionId(session.into()), params });
            }
        }
        let excess = events.len().saturating_sub(EVENT_CAPACITY);
        events.drain(..excess);
        (events, dropped + excess)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_events_go_and_are_counted() {
        let mut buffer = EventBuffer::default();
        for number in 0..3 * EVENT_CAPACITY + 3 {
            let params = RawValue::from_string(number.to_string()).unwrap();
            buffer.push(&Event { method: "Test.tick", session: None, params: &params });
        }
        let (events, dropped) = buffer.drain();
        assert_eq!((events.len(), dropped, events[0].params.get()), (10_000, 20_003, "20003"));
        assert_eq!(buffer.drain().1, 0);

        let params = RawValue::from_string("1".repeat(1 << 20)).unwrap();
        (0..70).for_each(|_| buffer.push(&Event { method: "Test.large", session: None, params: &params }));
        let (events, dropped) = buffer.drain();
        assert_eq!((events.len(), dropped), (63, 7));
    }
}
