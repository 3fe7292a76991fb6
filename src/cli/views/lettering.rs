//! Room for text in an SVG. The reader's font is not known, so widths are those of a wide one.

use unicode_width::UnicodeWidthChar;

/// At least the width of `text` in a bold font of this size, in pixels.
pub(super) fn width(text: &str, size: usize) -> usize {
    (text.chars().map(hundredths).sum::<usize>() * size).div_ceil(100)
}

/// A character's width, in hundredths of the font's size.
fn hundredths(letter: char) -> usize {
    match letter {
        ' ' | '.' | ',' | ':' | '\'' | 'i' | 'j' | 'l' => 40,
        'f' | 'r' | 't' => 50,
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 112,
        'a'..='z' | '0'..='9' => 72,
        _ if letter.is_ascii() => 88,
        _ => 135 * letter.width().unwrap_or(0).min(1),
    }
}

/// `text` in lines that are at most `most` wide, broken after a space where there is one.
pub(super) fn wrap(mut text: &str, size: usize, most: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    loop {
        let mut used = 0;
        let Some((end, _)) = text.char_indices().find(|&(at, letter)| {
            used += hundredths(letter) * size;
            at > 0 && used > most * 100
        }) else {
            lines.push(text);
            return lines;
        };
        let (line, rest) = text.split_at(text[..end].rfind(' ').map_or(end, |space| space + 1));
        lines.push(line);
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_fit_and_lose_nothing() {
        assert_eq!(wrap("one two three", 10, 60), ["one two ", "three"]);
        for text in ["", "WWWWWWWWWWWWWWWW", "車車車車車車 e\u{301}e\u{301} a"] {
            let lines = wrap(text, 10, 40);
            assert!(lines.concat() == text && lines.iter().all(|line| width(line, 10) <= 40));
        }
    }
}
