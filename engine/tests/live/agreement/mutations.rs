//! Valid files with random changes. `CXXRAY_SEEDS` gives more rounds than the one here.

use cxxray_reflect::formats::{self, Format};
use fastrand::Rng;

use super::{TWINS, difference, lossy, verdicts};
use crate::files::SAMPLES;
use crate::support::CHECKPOINT;

const FILES_PER_SAMPLE: usize = 150;
/// One of the refusals that only a program makes. `spellings.rs` has them all.
const UNSELECTED: &str = "the tag does not select";
const WORDS: &str = r#"0 1 2 -1 7 255 256 010 1.5 1e3 1e40 -0 0x10 4294967296 nan true NULL null IDLE x 'a' "" "7" "é" { } [ ] , ; = &"#;

#[test]
fn mutants_get_the_same_verdict_and_the_same_values() {
    let mut objects = TWINS.types.objects();
    formats::read(&mut objects, CHECKPOINT.as_bytes()).unwrap();
    let image = formats::write(&objects, Format::Image).unwrap();
    let mut mutants = Vec::new();
    for seed in std::env::var("CXXRAY_SEEDS").unwrap_or_else(|_| "0".to_owned()).split_whitespace() {
        let random = &mut Rng::with_seed(seed.parse().expect("CXXRAY_SEEDS holds numbers"));
        for _ in 0..FILES_PER_SAMPLE {
            mutants.extend(SAMPLES.map(|(_, sample)| mutate_text(random, sample)));
            mutants.push(mutate_image(random, &image));
        }
    }
    let verdicts = verdicts(&mutants.iter().map(|mutant| &mutant.file).collect::<Vec<_>>());
    let describe = |(index, (mutant, verdicts)): (usize, (&Mutant, _))| {
        difference(verdicts)
            .filter(|difference| !difference.contains(UNSELECTED))
            .map(|difference| format!("file {index}, {}\n    {difference}\n", mutant.change))
    };
    let failures: String = mutants.iter().zip(&verdicts).enumerate().filter_map(describe).collect();
    assert!(failures.is_empty(), "\n{failures}");
    let accepted = verdicts.iter().filter(|verdicts| verdicts[0].is_ok()).count();
    println!("both accept {accepted} of {} files", mutants.len());
    assert!((mutants.len() / 10..mutants.len() * 9 / 10).contains(&accepted));
}

struct Mutant {
    file: Vec<u8>,
    change: String,
}

/// Drops, copies, moves or replaces one line or one token.
fn mutate_text(random: &mut Rng, sample: &str) -> Mutant {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_:".contains(byte) || !byte.is_ascii();
    let by_line = random.bool();
    let mut pieces: Vec<&[u8]> = match by_line {
        true => sample.split_inclusive('\n').map(str::as_bytes).collect(),
        false => sample.as_bytes().chunk_by(|left, right| is_word(left) && is_word(right)).collect(),
    };
    let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
    let (piece, reach) = (pieces[at], if by_line { 0 } else { 8 });
    let before = lossy(&pieces[at.saturating_sub(reach)..at].concat());
    let action = match random.usize(..4) {
        0 => {
            pieces.remove(at);
            "dropped".to_owned()
        }
        1 => {
            pieces.insert(other, piece);
            format!("copied after {:?}", lossy(&pieces[other.saturating_sub(reach + 1)..other].concat()))
        }
        _ if by_line => {
            pieces.remove(at);
            pieces.insert(other, piece);
            format!("moved from line {at} to {other}")
        }
        _ => {
            pieces[at] = random.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap().as_bytes();
            format!("replaced by {}", lossy(pieces[at]))
        }
    };
    Mutant { file: pieces.concat(), change: format!("{:?} after {before:?} {action}", lossy(piece)) }
}

fn mutate_image(random: &mut Rng, image: &[u8]) -> Mutant {
    let (mut file, at) = (image.to_vec(), random.usize(..image.len()));
    file[at] = if random.bool() { file[at] ^ (1 << random.u8(..8)) } else { random.u8(..4) };
    Mutant { change: format!("byte {at} of the image from {} to {}", image[at], file[at]), file }
}
