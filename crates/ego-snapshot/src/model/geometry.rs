//! Boxes, in device pixels of the top viewport.

pub(crate) const X: usize = 0;
pub(crate) const Y: usize = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub start: [f32; 2],
    pub end: [f32; 2],
}

impl Rect {
    pub fn size(self, axis: usize) -> f32 {
        (self.end[axis] - self.start[axis]).max(0.0)
    }

    pub fn area(self) -> f32 {
        self.size(X) * self.size(Y)
    }

    pub fn intersection(self, other: Rect) -> Rect {
        Rect {
            start: [X, Y].map(|axis| self.start[axis].max(other.start[axis])),
            end: [X, Y].map(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            start: [X, Y].map(|axis| self.start[axis].min(other.start[axis])),
            end: [X, Y].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn overlaps(self, other: Rect) -> bool {
        self.intersection(other).area() > 0.0
    }

    /// Whether the two share a line: most of the shorter one's height is beside the other.
    pub fn is_level_with(self, other: Rect) -> bool {
        self.intersection(other).size(Y) > self.size(Y).min(other.size(Y)) / 2.0
    }

    /// This box with its extent along `axis` taken from `other`.
    pub fn with_axis(mut self, axis: usize, other: Rect) -> Rect {
        (self.start[axis], self.end[axis]) = (other.start[axis], other.end[axis]);
        self
    }
}
