//! How well a name matches the words in the search field. Case does not matter, in any alphabet.

use nucleo_matcher::chars::to_lower_case;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

pub(crate) struct Query<'a> {
    pub(crate) text: &'a str,
    words: Vec<String>,
    pattern: Pattern,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl<'a> Query<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            words: text.split_whitespace().map(folded).collect(),
            pattern: Pattern::new(text, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy),
            matcher: Matcher::new(Config::DEFAULT),
            buffer: Vec::new(),
        }
    }

    pub(crate) fn is_whole_of(&self, name: &str) -> bool {
        name.chars().map(to_lower_case).eq(self.text.chars().map(to_lower_case))
    }

    /// Matches if `name` contains each word.
    pub(crate) fn score_unbroken(&mut self, name: &str) -> Option<u32> {
        let score = self.score_scattered(name)?;
        // nucleo 0.3's own search for substrings misses some, such as `1:a` in `b1:A`.
        let name = folded(name);
        self.words.iter().all(|word| name.contains(word)).then_some(score)
    }

    /// Matches if `name` contains the letters of each word, in order.
    pub(crate) fn score_scattered(&mut self, name: &str) -> Option<u32> {
        self.pattern.score(Utf32Str::new(name, &mut self.buffer), &mut self.matcher)
    }
}

fn folded(text: &str) -> String {
    text.chars().map(to_lower_case).collect()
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
