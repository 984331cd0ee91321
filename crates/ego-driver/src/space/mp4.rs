//! Joins the browser's videos, which are fragmented MP4 files with one track, without decoding them.

use std::ops::Range;

const MOVIE: &[&str] = &["moov", "mvhd"];
const TRACK: &[&str] = &["moov", "trak", "tkhd"];
const MEDIA: &[&str] = &["moov", "trak", "mdia", "mdhd"];
/// The boxes of a header that hold its length. Each has the place of that number in its 64-bit form, and the box that
/// says how many of its units make a second.
const DURATIONS: [(&[&str], usize, &[&str]); 3] = [(MOVIE, 24, MOVIE), (TRACK, 28, MOVIE), (MEDIA, 24, MEDIA)];
const TIMESCALE: usize = 20;
const BOX_HEADER: usize = 8;

/// Plays the videos one after another. Those that hold no frame are passed over, and `None` means that all were.
pub(super) fn join(videos: &[&[u8]]) -> Option<Vec<u8>> {
    let first = videos.iter().find(|video| fragments(video).next().is_some())?;
    let mut joined = first[..find(first, &["moov"])?.end].to_vec();
    let mut time = 0u64;
    for (fragment, count) in videos.iter().flat_map(|video| fragments(video)).zip(1u32..) {
        let start = joined.len();
        joined.extend(fragment);
        let fragment = &mut joined[start..];
        write(fragment, find(fragment, &["moof", "mfhd"])?.start + 4, &count.to_be_bytes())?;
        write(fragment, find(fragment, &["moof", "traf", "tfdt"])?.start + 4, &time.to_be_bytes())?;
        time += duration_of_run(&fragment[find(fragment, &["moof", "traf", "trun"])?])?;
    }
    // The browser writes a header with the first fragment, so a longer video's header has no length.
    let timescale = |path| read::<4>(first, find(first, path)?.start + TIMESCALE);
    for (path, place, unit) in DURATIONS {
        let duration = (time * timescale(unit)?).checked_div(timescale(MEDIA)?)?;
        write(&mut joined, find(first, path)?.start + place, &duration.to_be_bytes())?;
    }
    Some(joined)
}

/// Each whole fragment: a list of frames, and their data. That leaves out the index at the end of a file, whose places
/// would be wrong. Players need none.
fn fragments(video: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pairs = boxes(video).zip(boxes(video).skip(1));
    let whole = pairs.filter(|((list, _), (data, _))| *list == b"moof" && *data == b"mdat");
    whole.map(|((_, list), (_, data))| &video[list.start..data.end])
}

/// The browser gives each frame a duration of its own, as the first of its fields.
fn duration_of_run(run: &[u8]) -> Option<u64> {
    let (flags, frames) = (read::<4>(run, 0)?, read::<4>(run, 4)? as usize);
    let bytes_for = |fields: u64| 4 * (flags & fields).count_ones() as usize;
    (0..frames).map(|frame| read::<4>(run, 8 + bytes_for(0x005) + frame * bytes_for(0xf00))).sum()
}

/// Each box's kind and place, with its header.
fn boxes(data: &[u8]) -> impl Iterator<Item = (&[u8], Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let size = read::<4>(data, at).map(|size| size as usize).filter(|size| *size >= BOX_HEADER)?;
        let (kind, whole) = (&data.get(at..at + size)?[4..BOX_HEADER], at..at + size);
        at += size;
        Some((kind, whole))
    })
}

/// The place of a nested box's contents.
fn find(data: &[u8], path: &[&str]) -> Option<Range<usize>> {
    path.iter().try_fold(0..data.len(), |outer, name| {
        let (_, inner) = boxes(&data[outer.clone()]).find(|(kind, _)| *kind == name.as_bytes())?;
        Some(outer.start + inner.start + BOX_HEADER..outer.start + inner.end)
    })
}

fn read<const BYTES: usize>(data: &[u8], at: usize) -> Option<u64> {
    Some(data.get(at..at + BYTES)?.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

fn write(data: &mut [u8], at: usize, bytes: &[u8]) -> Option<()> {
    data.get_mut(at..at + bytes.len()).map(|place| place.copy_from_slice(bytes))
}
