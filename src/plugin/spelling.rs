//! What to say about a name that is not known: the nearest one that is, and the whole choice.

/// Says that `owner` has no `kind` called `name`.
pub(crate) fn unknown_name(owner: &str, kind: &str, name: &str, known: &[&str]) -> String {
    let all = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    let guess = nearest(name, known).map(|guess| format!(" (did you mean `{guess}`?)"));
    format!("{owner} has no {kind} `{name}`{}; it has {all}", guess.unwrap_or_default())
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase().replace('*', "star");
    let edits = |known: &str| strsim::osa_distance(&name, known);
    let is_near = |known: &&str| {
        edits(known) <= known.len().div_ceil(3) || name.len() > 2 && known.starts_with(&name)
    };
    known.iter().copied().filter(is_near).min_by_key(|known| edits(known))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_near_names_are_suggested() {
        let nearest = |name| super::nearest(name, &["bfs", "astar", "idastar", "backtracking"]);
        assert_eq!(nearest("bsf"), Some("bfs"));
        assert_eq!(nearest("IDA*"), Some("idastar"));
        assert_eq!(nearest("back"), Some("backtracking"));
        assert_eq!(nearest("genetic"), None);
    }
}
