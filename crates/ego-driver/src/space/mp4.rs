//! Joins the browser's videos, which are fragmented MP4 files with one track, without decoding them.

use std::ops::Range;

/// The boxes of a header that hold its length, each with the place of that number in its 64-bit form.
const DURATIONS: [(&[&str], usize); 3] =
    [(&["moov", "mvhd"], 24), (&["moov", "trak", "tkhd"], 28), (&["moov", "trak", "mdia", "mdhd"], 24)];
const BOX_HEADER: usize = 8;

/// Plays the videos one after another. Those that hold no frame are passed over, and `None` means that all were.
pub(super) fn join(videos: &[&[u8]]) -> Option<Vec<u8>> {
    let videos: Vec<_> = videos.iter().filter(|video| find(video, &["moof"]).is_some()).collect();
    let first = videos.first()?;
    let mut joined = first[..find(first, &["moov"])?.end].to_vec();
    for (path, place) in DURATIONS {
        let duration = |video: &[u8]| read::<8>(video, find(video, path)?.start + place);
        let (total, at) = (videos.iter().filter_map(|video| duration(video)).sum::<u64>(), find(&joined, path)?.start);
        write(&mut joined, at + place, &total.to_be_bytes())?;
    }
    let (mut time, mut count) = (0u64, 0u32);
    for video in videos {
        // The index at the end of each file is left out, since its places are wrong now. Players need none.
        for (kind, whole) in boxes(video).filter(|(kind, _)| matches!(*kind, b"moof" | b"mdat")) {
            let start = joined.len();
            joined.extend(&video[whole]);
            if kind == b"moof" {
                let fragment = &mut joined[start..];
                count += 1;
                write(fragment, find(fragment, &["moof", "mfhd"])?.start + 4, &count.to_be_bytes())?;
                write(fragment, find(fragment, &["moof", "traf", "tfdt"])?.start + 4, &time.to_be_bytes())?;
                time += duration_of_run(&fragment[find(fragment, &["moof", "traf", "trun"])?])?;
            }
        }
    }
    Some(joined)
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
