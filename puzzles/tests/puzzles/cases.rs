//! Files of the kinds that people have, with their answers in `cases/cases.tsv`.

use std::{fs, path::Path};

use tremaux::plugin::{Input, Options, Request};
use tremaux_puzzles::ALL;

#[test]
fn each_file_gives_its_answer_or_the_one_error_allowed() {
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/puzzles/cases");
    for case in fs::read_to_string(home.join("cases.tsv")).unwrap().lines().skip(1) {
        let [file, name, option, field, right, or_error] = case.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{case}")
        };
        let puzzle = *ALL.iter().find(|puzzle| puzzle.name() == name).unwrap();
        let option = option.trim_start_matches('-').split_once(' ');
        let options =
            option.iter().fold(Options::new(), |all, (name, value)| all.with(name, value));
        let input = Input::read(fs::File::open(home.join(file)).unwrap()).unwrap();
        let results: Vec<_> = input.instances(puzzle, &options).collect();
        if let [Err(error)] = &results[..] {
            assert!(!or_error.is_empty() && error.message().contains(or_error), "{file}: {error}");
            continue;
        }
        let found = (1..).zip(results).map(|(number, instance): (u32, _)| {
            let instance = instance.unwrap_or_else(|error| panic!("{file}: {error}"));
            let answer = instance.solve(&Request::new()).unwrap();
            match field {
                "final" => answer.final_text(),
                "length" => answer.moves().map(|moves| moves.len().to_string()),
                "status" => answer.moves().map(|_| "solved".to_owned()),
                "title" => instance.title().map(str::to_owned),
                _ => Some(number.to_string()),
            }
        });
        assert_eq!(
            found.map(Option::unwrap_or_default).collect::<Vec<_>>().join(" "),
            right,
            "{file}"
        );
    }
}
