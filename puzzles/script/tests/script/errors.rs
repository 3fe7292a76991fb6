//! An error gives the line and the cause, and for a move its name and the state.

use tremaux::plugin::{Instance, Request};

use crate::{cost, error, instance, options, read_with, states};

#[test]
fn an_error_has_its_line_and_cause() {
    for (line, cause) in [
        ("x = = 1", "unexpected symbol near '='"),
        ("variable('y', {1, 2}, 3)", "the variable `\"y\"` starts as `3`, which is not among"),
        ("variable('x', {1}, 1)", "there is a variable `\"x\"` already"),
        ("variable('is', {1}, 1)", "`\"is\"` cannot be a key"),
        ("variable('y', 9, 1)", "the values of `\"y\"` must be a list"),
        ("variable('y', {{}}, 1)", "a value must be a number, a string or a boolean"),
        ("variable('y', range(0, 70000), 1)", "a variable may have at most 65535 values"),
        ("move('a')", "`move` takes a function, and was given `nil`"),
        ("move(function(s) end)", "a move's name must be"),
        ("goal(function(s) s.x = 1 end)", "only a move may change the state (in the goal, at"),
        ("goal(function(s) return s.is('x', 1) end)", "write `s:is(key, value)`, with a colon"),
        ("goal(function(s) return #s end)", "`s` cannot be listed or counted"),
        ("move('a', function(s) s.x = 1 return 0.5 end)", "a cost must be a whole number"),
        ("move('a', function(s) goal(print) end)", "`goal` cannot be called from a move"),
        ("show(function(s) end)", "expected text, found nil (in `show`)"),
        ("draw(function(s, board) board:size(1, 1) board:disc(1, 2) end)", "a column must be"),
    ] {
        let error = error(line);
        assert!(error.starts_with(&format!("my.lua, line 3: {cause}")), "{error}");
    }
}

#[test]
fn an_error_in_a_move_has_its_name_and_a_state_that_is_reached() {
    assert_eq!(
        error("move('up', function(s)\n s.x = s.x + 2\n return 4 // (s.x - 2 + s.x % 2)\nend)"),
        "my.lua, line 5: attempt to divide by zero (in the move `up`, at the state x=0)"
    );
    assert_eq!(
        error("move('up', function(s)\n assert(s.x < 2, 'too far')\n s.x = s.x + 1 end)"),
        "my.lua, line 4: too far (in the move `up`, at the state x=2)"
    );
}

#[test]
fn what_a_script_raises_is_an_error_in_its_instance() {
    let options = options("local n = input.numbers()[1]\nassert(n > 0, 'too few')");
    let error = read_with(&options, "\n\n0").unwrap_err();
    assert_eq!(error.to_string(), "line 3: too few (my.lua, line 2)");
}

/// A count that goes up in twos, and fails at `bad`. `extra` is added to the script.
fn counter_failing_at(bad: u32, extra: &str) -> Instance {
    let script = format!(
        "variable('x', range(0, 250), 0) variable('y', range(0, 99), 0) {extra}
         move('x', function(s) s.x = s.x + 2 end)
         move('y', function(s) s.y = s.y + 1 end)
         move('bad', function(s) if s:is('x', {bad}) and s:is('y', 99) then s.z = 1 end end)
         goal(function(s) return s:is('y', 2) end)"
    );
    instance(&script, "")
}

#[test]
fn an_error_counts_only_where_a_search_meets_it() {
    const TOO_WIDE: &str = "variable(1, range(0, 999), 0) variable(2, range(0, 999), 0) \
                            goal(function(s) return s[1] + s[2] < 0 end)";
    for extra in ["", TOO_WIDE] {
        let out_of_reach = counter_failing_at(249, extra);
        assert_eq!((cost(&out_of_reach), states(&out_of_reach)), (Some(2), 126 * 100));

        let far_off = counter_failing_at(250, extra);
        let error = far_off.explore(&Request::new()).unwrap_err().to_string();
        let expected = "my.lua, line 4: there is no variable `\"z\"` (in the move `bad`, at the state x=250 y=99";
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn state_outside_s_is_an_error() {
    for (before, body, name) in [
        ("local calls = 0", "calls = calls + 1", "calls"),
        ("local is_odd = false", "is_odd = not is_odd", "is_odd"),
        (
            "local is_odd = false",
            "if s.x > 1 then is_odd = not is_odd else return false end",
            "is_odd",
        ),
        ("", "last = s.x", "last"),
        ("local seen = {}", "seen[s.x] = true", "seen"),
        ("board = {{1, 2}}", "board[1][1], board[1][2] = board[1][2], board[1][1]", "board"),
        ("local list = {1}", "table.remove(list)", "list"),
        ("local n = 0 local function count() n = n + 1 end", "count()", "n"),
        ("", "rawset(s, 'y', 1)", "s"),
    ] {
        let error = error(&format!("{before} move('a', function(s) {body} s.x = s.x // 2 end)"));
        let expected = format!("my.lua, line 3: this function changes `{name}`, which is outside");
        assert!(error.starts_with(&expected) && error.contains("the move `a`"), "{error}");
    }
    for (before, body) in [
        ("", "s.x = math.random(3)"),
        ("local key = pairs { 1, 2 }", "s.x = key()"),
        ("", "if tostring({}) == 'table: 1' then s.x = s.x + 1 end"),
        (
            "local count = coroutine.wrap(function() while true do coroutine.yield(1) end end)",
            "s.x = count()",
        ),
        ("local letter = ('xy'):gmatch('.')", "if letter() == 'x' then s.x = s.x + 1 end"),
    ] {
        let error = error(&format!("{before} move('a', function(s) {body} end)"));
        assert!(error.starts_with("my.lua, line 3") && error.contains("outside `s`"), "{error}");
    }
}

#[test]
fn a_solution_that_lua_does_not_accept_is_not_given() {
    // Nothing watches the serial numbers of tables, so the move is legal only as it is traced.
    let script = "variable('x', range(0, 3), 0) goal(function(s) return s.x == 3 end)
        move('a', function(s) if tostring({}) == 'table: 1' then s.x = 3 end end)";
    let instance = instance(script, "");
    let error = instance.solve(&Request::new()).unwrap_err().to_string();
    assert!(error.contains("does not replay: in Lua, move 1, `a`, is illegal"), "{error}");
}

#[test]
fn show_may_use_globals_and_its_error_costs_no_answer() {
    let script = "variable('x', range(0, 99), 0) goal(function(s) return s.x == 90 end)
        move('a', function(s) s.x = s.x + 1 end)
        show(function(s) text = 90 // (90 - s.x) return text end)";
    let instance = instance(script, "");
    for _ in 0..2 {
        let text = instance.solve(&Request::new()).unwrap().final_text().unwrap();
        assert_eq!(text, "x=90 [my.lua, line 3: attempt to divide by zero (in `show`)]");
    }
}
