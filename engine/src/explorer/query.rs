//! How well a name matches the words in the search field. The case of ASCII letters does not matter.

use memchr::memmem::Finder;

pub(super) struct Query<'a> {
    pub(super) text: &'a str,
    words: Vec<Finder<'static>>,
}

impl<'a> Query<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let finder = |word: &str| Finder::new(&word.to_ascii_lowercase()).into_owned();
        Self { text, words: text.split_whitespace().map(finder).collect() }
    }

    /// Whether each word is somewhere in text that is in lower case.
    pub(super) fn occurs_in(&self, lowered: &[u8]) -> bool {
        self.words.iter().all(|word| word.find(lowered).is_some())
    }

    /// Matches if `name` contains each word. It is best at the start, and then at that of a part.
    pub(super) fn score_unbroken(&self, name: &str, lowered: &[u8]) -> Option<u32> {
        let score = |at: usize| u32::from(at == 0) + u32::from(starts_part(name, at));
        self.words.iter().map(|word| word.find_iter(lowered).map(score).max()).sum()
    }

    /// Matches if `name` contains the letters of each word, in order. Those that start a part or follow another count.
    pub(super) fn score_scattered(&self, name: &str, lowered: &[u8]) -> Option<u32> {
        let score_from = |word: &[u8], mut next: usize| {
            let mut score = 0;
            for (index, &letter) in word.iter().enumerate() {
                let gap = memchr::memchr(letter, &lowered[next..])?;
                score += u32::from(gap == 0 && index > 0) + u32::from(starts_part(name, next + gap));
                next += gap + 1;
            }
            Some(score)
        };
        let best = |word: &Finder| {
            let starts = memchr::memchr_iter(word.needle()[0], lowered);
            starts.map_while(|start| score_from(word.needle(), start)).max()
        };
        self.words.iter().map(best).sum()
    }
}

/// Whether a part of a name such as `geo::PolyLine` or `poly_line` starts at this byte.
fn starts_part(name: &str, at: usize) -> bool {
    match name.as_bytes()[..=at] {
        [.., before, byte] => {
            !before.is_ascii_alphanumeric() || (before.is_ascii_lowercase() && byte.is_ascii_uppercase())
        }
        _ => true,
    }
}
