//! How well a name matches the words in the search field. Case does not matter, in any alphabet.

use nucleo_matcher::chars::to_lower_case;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

pub(crate) struct Query<'a> {
    pub(crate) text: &'a str,
    unbroken: Pattern,
    scattered: Pattern,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl<'a> Query<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let pattern = |kind| Pattern::new(text, CaseMatching::Ignore, Normalization::Never, kind);
        Self {
            text,
            unbroken: pattern(AtomKind::Substring),
            scattered: pattern(AtomKind::Fuzzy),
            matcher: Matcher::new(Config::DEFAULT),
            buffer: Vec::new(),
        }
    }

    pub(crate) fn is_whole_of(&self, name: &str) -> bool {
        name.chars().map(to_lower_case).eq(self.text.chars().map(to_lower_case))
    }

    /// Matches if `name` contains each word.
    pub(crate) fn score_unbroken(&mut self, name: &str) -> Option<u32> {
        self.unbroken.score(haystack(name, &mut self.buffer), &mut self.matcher)
    }

    /// Matches if `name` contains the letters of each word, in order.
    pub(crate) fn score_scattered(&mut self, name: &str) -> Option<u32> {
        self.scattered.score(haystack(name, &mut self.buffer), &mut self.matcher)
    }
}

fn haystack<'a>(name: &'a str, buffer: &'a mut Vec<char>) -> Utf32Str<'a> {
    if name.is_ascii() {
        return Utf32Str::Ascii(name.as_bytes());
    }
    buffer.clear();
    // Outside ASCII, nucleo 0.3 misses a word that ends with the text, so the text goes on.
    buffer.extend(name.chars().chain(['\0']));
    Utf32Str::Unicode(buffer)
}

#[cfg(test)]
mod tests {
    use super::Query;

    #[test]
    fn matches_what_a_plain_search_in_lower_case_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..20_000 {
            let letters = &['a', 'A', 'b', 'B', '_', ':', '1', 'ö', 'Ö', 'ж', 'Ж'][..[7, 11][round % 2]];
            let mut text = |lengths| -> String {
                (0..random.usize(lengths)).map(|_| *random.choice(letters).unwrap()).collect()
            };
            let (name, word) = (text(0..9), text(1..4));
            let (lowered, mut query) = (name.to_lowercase(), Query::new(&word));
            let mut rest = lowered.chars();
            let is_scattered = word.to_lowercase().chars().all(|letter| rest.any(|it| it == letter));
            let found = (query.score_unbroken(&name).is_some(), query.score_scattered(&name).is_some());
            assert_eq!(found, (lowered.contains(&word.to_lowercase()), is_scattered), "{word} in {name}");
        }
    }
}
