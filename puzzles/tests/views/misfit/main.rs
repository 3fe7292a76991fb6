//! `bench` and the views on a plugin that misbehaves. `bench` runs its own program again for each
//! cell, so this program is both the tests and, when they start it, the plugin's binary.

mod carpet;
#[path = "../../child/mod.rs"]
mod child;
mod idler;
mod plugin;
#[path = "../support.rs"]
mod support;

use std::{env, process::ExitCode};

use libtest_mimic::{Arguments, Trial};
use support::{Desk, texts};
use tremaux::plugin::{AnyStrategy, WithStrategies};

macro_rules! trials {
    ($($(#[$condition:meta])? $test:path,)*) => {
        vec![$($(#[$condition])? Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    if env::args().any(|word| word == "--cache-dir") {
        let carpet = WithStrategies::new(&carpet::Carpet, &[AnyStrategy::of::<idler::Idler>()]);
        return tremaux::cli::main(&[&plugin::Stairs(0), &carpet]);
    }
    let trials = trials![
        a_crash_costs_only_its_own_cell,
        a_solution_that_does_not_replay_is_an_error,
        strategies_that_disagree_are_named,
        what_a_plugin_prints_is_no_result,
        a_cell_that_ignores_the_time_limit_is_killed,
        an_outside_strategy_s_parameters_are_swept,
        with_no_drawing_the_state_s_text_is_shown,
        a_drawing_sees_the_move_and_keeps_its_shapes_and_colours,
        #[cfg(target_os = "linux")]
        signals::a_signal_keeps_the_results_and_leaves_no_child,
        #[cfg(target_os = "linux")]
        signals::a_killed_parent_leaves_no_child,
        #[cfg(target_os = "linux")]
        signals::only_finished_cells_are_stored_and_by_one_run_at_a_time,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn desk() -> Desk {
    Desk::new(env::current_exe().unwrap())
}

fn a_crash_costs_only_its_own_cell() {
    let run = desk().run("bench stairs -s panics,exits,bfs --json", "", 4);
    assert_eq!(run.fields(&["status", "length"]), ["crashed null", "crashed null", "solved 2"]);
    let errors = run.fields(&["error"]);
    assert!(errors[0].contains("a loose stair") && errors[1].ends_with('7'), "{errors:?}");
}

fn a_solution_that_does_not_replay_is_an_error() {
    let run = desk().run("bench stairs -s cheats,bfs --json", "", 4);
    assert_eq!(run.fields(&["status", "cost"]), ["error null", "solved 2"]);
    assert!(run.err.contains("does not replay"));
}

fn strategies_that_disagree_are_named() {
    let desk = desk();
    let run = desk.run("bench stairs -s boasts,bfs,despairs,iddfs --html out.html", "", 1);
    let message = "strategies disagree on instance 1: bfs, iddfs found a solution that costs 2, \
                   but boasts says the least is 4; despairs says there is none";
    assert!(run.err.contains(message), "{}", run.err);
    assert!(desk.read("out.html").contains(message));
}

fn what_a_plugin_prints_is_no_result() {
    let run = desk().run("bench stairs -s chatters,bfs --json", "", 0);
    assert_eq!(run.fields(&["status", "length"]), ["solved 4", "solved 2"]);
    assert_eq!(run.err.matches("a remark").count(), 1);
}

fn a_cell_that_ignores_the_time_limit_is_killed() {
    let run = desk().run("bench stairs -s hangs,boasts --time-limit 100ms --json", "", 0);
    assert_eq!(run.fields(&["status", "stop_reason"]), ["stopped time", "solved null"]);
    assert!(run.err.contains("was killed"));
}

fn an_outside_strategy_s_parameters_are_swept() {
    let counts = |options: &str| -> Vec<_> {
        let rows = desk().run(&format!("bench carpet 0 --json {options}"), "", 0).rows();
        let own = rows.iter().filter(|row| row["strategy"] == "idler");
        own.map(|row| row["stats"]["expanded"].as_u64().unwrap()).collect()
    };
    assert_eq!(counts("-s idler --laps 1,3 --steps 5,7 --threads 1,2"), [5, 7, 15, 21]);
    assert_eq!(counts("--laps 4 --repeat 1"), [40]);
    assert!(desk().run("bench carpet 0 --laps 1,10", "", 2).err.contains("from 0 to 9"));
}

fn with_no_drawing_the_state_s_text_is_shown() {
    let desk = desk();
    let run = desk.run("solve stairs --show --svg out.svg --html out.html", "2", 0);
    assert!(run.out.ends_with("Start\nstairs\n  <at 0>\n\n1: </script>2\nstairs\n  <at 2>\n"));
    let lines = texts(&desk.read("out.svg"), "line").join("|").replace('\u{a0}', " ");
    assert_eq!(lines, "stairs|  <at 0>|  <at ");
    assert_eq!(texts(&desk.read("out.svg"), "changed"), ["2"]);
    assert_eq!(desk.read("out.html").matches("</script>").count(), 2);
}

fn a_drawing_sees_the_move_and_keeps_its_shapes_and_colours() {
    let desk = desk();
    let run = desk.run("solve carpet 0 --show --svg out.svg --html out.html", "", 0);
    assert!(run.out.contains("Start\n .  .  .  .\n"), "{}", run.out);
    assert!(run.out.ends_with("2: b\n[  R ][B] b\n[R][  B ] .\n"), "{}", run.out);
    let svg = desk.read("out.svg");
    for (fill, path) in [("#d02a2a", "M2 2 78 2 78 38 38 38"), ("#2a6fdb", "M2 42 42 42 42 2")] {
        assert!(svg.contains(&format!("fill:{fill};stroke:#6a7079\" d=\"{path}")), "{svg}");
    }
}

#[cfg(target_os = "linux")]
mod signals {
    use std::{fs, process::Stdio, thread, time::Duration};

    use super::{
        Desk,
        child::{Child, shell},
        desk,
    };

    fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
        let attempt = |_| {
            thread::sleep(Duration::from_millis(10));
            check()
        };
        (0..6_000).find_map(attempt).expect(what)
    }

    /// A `bench` whose second cell never ends, and that cell's process.
    fn start(desk: &Desk) -> (Child, u32) {
        let mut command = desk.command(
            "bench stairs -s bfs,hangs,iddfs --time-limit 2m --csv out.csv --results cells",
        );
        let quiet = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let parent = Child::spawn(quiet);
        let pid = || fs::read_to_string(desk.path("pid")).ok()?.strip_suffix('\n')?.parse().ok();
        (parent, eventually("the cell starts", pid))
    }

    /// A process that has ended is listed, as a zombie, until something waits for it.
    fn is_running(pid: u32) -> bool {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    }

    pub fn a_signal_keeps_the_results_and_leaves_no_child() {
        // A scheduler signals every process of the job.
        for kill in ["kill -INT $0", "kill -TERM $0", "kill -TERM $1 $0"] {
            let desk = desk();
            let (parent, cell) = start(&desk);
            assert!(is_running(cell));
            shell(kill, &[&parent.id().to_string(), &cell.to_string()]);
            assert_eq!(parent.end().status.code(), Some(3));
            assert!(!is_running(cell));
            let csv = desk.read("out.csv");
            let [_, solved, stopped, ..] = csv.lines().collect::<Vec<_>>()[..] else {
                panic!("{csv}")
            };
            assert!(solved.starts_with("1,solved,bfs") && stopped.contains(",cancelled,"));
        }
    }

    pub fn only_finished_cells_are_stored_and_by_one_run_at_a_time() {
        let words = "bench stairs -s bfs,panics,iddfs --time-limit 2m --results cells";
        for signal in ["KILL", "TERM"] {
            let desk = desk();
            let (parent, _) = start(&desk);
            assert!(desk.run(words, "", 2).err.contains("another bench is adding to it"));
            parent.signal(signal);
            parent.end();
            assert!(desk.run(words, "", 4).err.contains("1 cell came from cells"));
            assert_eq!(desk.read("cells").lines().count(), 2);
        }
    }

    pub fn a_killed_parent_leaves_no_child() {
        let desk = desk();
        let (parent, cell) = start(&desk);
        parent.signal("KILL");
        parent.end();
        eventually("the cell ends", || (!is_running(cell)).then_some(()));
    }
}
