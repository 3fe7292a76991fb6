//! A script is someone else's file: it reaches nothing outside, ends, and does the same each time.

use std::time::Duration;

use tremaux::{Limits, StopReason};

use crate::{COUNTER, error, options, read_with, value_of};

#[test]
fn nothing_outside_is_within_reach() {
    for name in ["io", "os", "require", "package", "debug", "dofile", "loadfile", "('').dump"] {
        assert_eq!(value_of(&format!("type({name}) .. load([[return type({name})]])()")), "nilnil");
    }
    assert!(value_of("select(2, load('\\27Lua', 'x', 'b'))").contains("binary chunk"));
    let binary = read_with(&options("\u{1b}LuaT"), "").unwrap_err().to_string();
    assert!(binary.contains("binary chunk"), "{binary}");
    assert!(error("setmetatable({}, { __gc = print })").contains("`__gc`"));
}

#[test]
fn an_endless_loop_is_an_error_even_if_it_is_caught() {
    let endless = "function() while true do end end";
    for body in [
        "while true do end".to_owned(),
        format!("while true do pcall({endless}) end"),
        format!("while true do xpcall({endless}, {endless}) end"),
        format!("while true do coroutine.resume(coroutine.create({endless})) end"),
    ] {
        let error = error(&format!("move('a', function(s) {body} end)"));
        assert!(
            error.starts_with("my.lua, line 3: still running after 10 million steps"),
            "{error}"
        );
    }
}

#[test]
fn loading_obeys_the_users_limits() {
    let within = |limits, line| {
        read_with(&options(&format!("{COUNTER}{line}")).limits(limits), "").unwrap_err()
    };
    let slow = "while true do local text = ('x'):rep(100000) end";
    let stopped = within(Limits::new().time(Duration::from_millis(50)), slow);
    assert_eq!(stopped.stop_reason(), Some(StopReason::Time));

    for greedy in ["local t = {} for i = 1, 1e12 do t[i] = {} end", "local t = ('x'):rep(1e9)"] {
        let error = within(Limits::new().memory(20 << 20), greedy).to_string();
        assert_eq!(error, "my.lua, line 3: the script needs more than its 8 MiB of memory");
    }
}

#[test]
fn keys_come_in_a_fixed_order() {
    for iterate in ["pairs(t)", "next, t"] {
        let keys = value_of(&format!(
            "(function(t) local keys = '' for key in {iterate} do keys = keys .. tostring(key) .. ' ' end \
             return keys end) {{ 'x', up = 1, down = 1, [true] = 1, [false] = 1, [-2.5] = 1, [10] = 1 }}"
        ));
        assert_eq!(keys, "-2.5 1 10 down up false true ");
    }
    assert!(error("for _ in pairs { [{}] = 1, [{}] = 2 } do end").contains("no fixed order"));
}

#[test]
fn chance_gives_the_same_on_every_run() {
    for expression in [
        "math.random(1 << 60)",
        "(function() math.randomseed() return math.random(1 << 60) end)()",
        "tostring({}) .. tostring(print)",
    ] {
        assert_eq!(value_of(expression), value_of(expression));
    }
    let sorted = value_of(
        "(function(t) table.sort(t, function(a, b) return #a < #b end) return table.concat(t, ' ') end) \
         { 'bb', 'c', 'aa', 'a', 'b' }",
    );
    assert_eq!(sorted, "c a b bb aa");
}
