//! What each call of a script means.

use tremaux::plugin::Input;
use tremaux_script::Plugin;
use tremaux_testing::solve;

use crate::{COUNTER, cost, instance, options, states};

#[test]
fn a_move_is_legal_if_it_writes_values_in_range_and_does_not_return_false() {
    for (body, least) in [
        ("s.x = s.x + 1", Some(3)),
        ("s.x = 6 / 2", Some(1)),
        ("s.x = 3 return false", None),
        ("s.x = 4 s.x = 3", None),
        ("s.x = nil", None),
        ("s.x = '3'", None),
        ("return -1", None),
        ("s.x = 1 s.x = s.x + 2", Some(1)),
        ("s.x = 3 return 0", Some(0)),
        ("s.x = 3 return 7.0", Some(7)),
        ("s.x = 3 return true", Some(1)),
        ("s.x = s.x + 1 return s.x", Some(6)),
    ] {
        let script = format!("{COUNTER}move('a', function(s) {body} end)");
        assert_eq!(cost(&instance(&script, "")), least, "{body}");
    }
}

#[test]
fn a_swap_between_domains_must_fit_both() {
    let script = format!("{COUNTER}move('a', function(s) s:swap('x', 'y') end)\n");
    let with = |values| cost(&instance(&format!("{script}variable('y', {values}, 3)"), ""));
    assert_eq!([with("{3, 0}"), with("{3, 1}"), with("range(0, 3)")], [Some(1), None, Some(1)]);
}

#[test]
fn names_become_distinct_words() {
    let step = |name, from| {
        format!("move({name}, function(s) if s.x == {from} then s.x = s.x + 1 end end)\n")
    };
    let script =
        [COUNTER.to_owned(), step("'go on'", 0), step("'go on'", 1), step("7", 2)].concat();
    assert_eq!(solve(&instance(&script, "")).unwrap(), ["go_on.1", "go_on.2", "7"]);
}

/// Each instance of `text`, as the script is given it by `call`.
fn items(call: &str, text: &str) -> Vec<String> {
    let script = format!(
        "{COUNTER}local items = input.{call}() show(function() return table.concat(items, '|') end)"
    );
    let options = options(&script);
    let instances = Input::new(text).instances(&Plugin, &options);
    instances.map(|instance| instance.unwrap().verify("").final_text).collect()
}

#[test]
fn an_instance_is_a_line_or_a_block() {
    assert_eq!(items("numbers", "A title\r\n3, -5; 4.0 / 1.5 # easy\n\n07"), ["3|-5|4|1.5", "7"]);
    assert_eq!(items("words", "# a comment\nR' (a),b/c\nd"), ["R'|(a)|b|c", "d"]);
    assert_eq!(items("rows", "# One level\n ## \n# a#/--\n\n; 2\n#"), [" ## |# a#|--", "#"]);
}

#[test]
fn examples_may_come_after_the_input() {
    let script = format!("{COUNTER}assert(input.words()[1] == '#a')\nexample '#a'");
    let report = tremaux::plugin::Checker::new(&Plugin).options(options(&script)).examples();
    assert!(report.holds(), "{report}");
}

#[test]
fn a_script_with_no_input_says_so_if_it_is_given_some() {
    assert!(instance(COUNTER, "").notes().is_empty());
    assert!(instance(COUNTER, "1 2").notes()[0].contains("reads no instance"));
}

#[test]
fn instances_with_other_rules_do_not_share_them() {
    let script =
        format!("{COUNTER}local by = input.numbers()[1] move('a', function(s) s.x = s.x + by end)");
    let options = options(&script);
    let instances = Input::new("1\n1\n3\n2").instances(&Plugin, &options);
    let costs: Vec<_> = instances.map(|instance| cost(&instance.unwrap())).collect();
    assert_eq!(costs, [Some(3), Some(3), Some(1), None]);
}

#[test]
fn a_goal_that_is_too_wide_is_interpreted() {
    let script = "for key = 1, 30 do variable(key, range(0, 9999), 0) end
        move('a', function(s) if s[30] < 9 then s[30] = s[30] + 1 end end)
        goal(function(s) return s[1] + s[30] == 4 end)";
    let instance = instance(script, "");
    assert!(instance.notes()[0].starts_with("the goal (line 3) branches"));
    assert_eq!((cost(&instance), states(&instance)), (Some(4), 10));
}

#[test]
fn a_small_puzzle_is_traced_although_its_moves_have_many_paths() {
    let queens = "for row = 1, 8 do
          variable(row, range(0, 8), 0)
          for column = 1, 8 do
            move(row .. '-' .. column, function(s)
              if s[row] ~= 0 or row > 1 and s[row - 1] == 0 then return false end
              for above = 1, row - 1 do
                local apart = math.abs(s[above] - column)
                if apart == 0 or apart == row - above then return false end
              end
              s[row] = column
            end)
          end
        end
        goal(function(s) return s[8] ~= 0 end)";
    let instance = instance(queens, "");
    assert!(instance.notes().is_empty(), "{:?}", instance.notes());
    assert_eq!(tremaux_testing::count(&instance), "92");
}

#[test]
fn the_manuals_script_solves_its_puzzle() {
    let manual = include_str!("../../../../docs/scripts.md");
    let blocks = manual.split("```lua\n").skip(1).map(|block| block.split("```").next().unwrap());
    let instance = instance(&blocks.collect::<String>(), "3");
    let moves = solve(&instance).unwrap().join(" ");
    assert!(moves.split(' ').count() == 15 && instance.notes().is_empty(), "{moves}");
}

#[test]
fn the_readmes_script_solves_its_puzzle() {
    let readme = include_str!("../../../../README.md");
    let script = readme.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(cost(&instance(script, "100")), Some(7));
}
