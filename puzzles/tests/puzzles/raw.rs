//! Formats of a plugin's own.

use tremaux::plugin::{Input, InputError, Instance, Line, Options, Puzzle, Syntax, Word};
use tremaux_puzzles::queens;

/// Notes each row of a Sokoban level. Any instance will do to carry them.
struct Sokoban;

impl Puzzle for Sokoban {
    fn name(&self) -> &'static str {
        "sokoban"
    }

    fn summary(&self) -> &'static str {
        "Push the boxes home"
    }

    fn examples(&self) -> &'static [&'static str] {
        &["#####\n#@$.#\n#####"]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        input.expect(Syntax::RAW);
        let mut rows = Vec::new();
        while rows.is_empty() {
            for line in input.block()? {
                let text = line.text();
                match text.strip_prefix(';').or(text.strip_prefix("Title:")) {
                    Some(title) => input.set_title(title),
                    None if text.starts_with('#') => rows.push(line),
                    None => {}
                }
            }
        }
        rows.iter().for_each(|row| input.note(row.raw()));
        queens::Plugin.parse(&mut Input::new("1"), options)
    }
}

#[test]
fn a_sokoban_collection_is_read_with_its_titles() {
    let file =
        "; 1\r\n\r\n  ####\r\n###  #\r\n# @$.#\r\n\r\n; 2\n#####\n# # #\nTitle: Two\nAuthor: me\n";
    let levels: Vec<_> =
        Input::new(file).instances(&Sokoban, &Options::new()).map(Result::unwrap).collect();
    assert_eq!(levels.iter().map(Instance::title).collect::<Vec<_>>(), [Some("1"), Some("Two")]);
    assert_eq!(levels[0].notes(), ["  ####", "###  #", "# @$.#"]);
    assert_eq!(levels[1].notes(), ["#####", "# # #"]);
}

fn words(syntax: Syntax, text: &str) -> Vec<String> {
    let mut input = Input::new(text);
    input.expect(syntax);
    let join = |line: &Line| line.words().map(Word::text).collect::<Vec<_>>().join("~");
    input.lines().unwrap().iter().map(join).collect()
}

#[test]
fn marks_are_the_plugins_own() {
    assert_eq!(words(Syntax::TEXT, "R U' F’\n['R', 'U']"), ["R~U'~F'", "R~U"]);
    assert_eq!(words(Syntax::RAW, "# (a,b) // c\n\n---"), ["#~(a,b)~//~c", "---"]);
    let own = Syntax::RAW.comments(&["%", "--"]).separators("=");
    assert_eq!(words(own, "% one\na=b,c -- two\n#d%three"), ["a~b,c", "#d"]);
    assert_eq!(words(Syntax::cells("/|.", "a mirror"), "//|. .,|"), ["//|.~.~|"]);
}

#[test]
fn a_space_may_be_a_cell() {
    let board = ["#####", "#@$ .#", "#  # #", "######"];
    let mut input = Input::new(&format!("# The first level\n{}", board.join("\n")));
    input.expect(Syntax::cells("#@+$*. -_", "a cell"));
    assert_eq!(input.block().unwrap().iter().map(Line::drawn).collect::<Vec<_>>(), board);
}

#[test]
fn the_whole_text_is_as_it_was_written() {
    let mut input = Input::new("\u{FEFF}# “a”\r\n\r\n  b # c");
    assert_eq!(input.text().unwrap(), "# “a”\n\n  b # c\n");
    assert!(input.text().is_err());
    assert!(Input::new("a\n\0").text().unwrap_err().message().contains("NUL"));
    assert!(Input::new("a\n\0").lines().unwrap_err().message().contains("NUL"));
}
