//! What `solve` says while an optimal search goes on: its bound and its rate, and after a while,
//! how to get a quick answer instead.

use std::{sync::Once, time::Duration};

use super::output;
use crate::plugin::{Request, choice::Choice};

const PATIENCE: Duration = Duration::from_secs(10);
const ADVICE: &str = "note: proving the least cost can take very long. For a quick answer, try \
                      `-s anytime --time-limit 5s`, or `--weight 3`";

/// Adds a progress observer to `request`, if the strategy is iterative deepening or plain A*.
pub(super) fn with_observer(choice: &Choice, request: Request) -> Request {
    static ADVISED: Once = Once::new();
    if !choice.info.has_fixed_answer && choice.arguments != [("weight", 1.0)] {
        return request;
    }
    let is_shown = request.observer.is_some();
    let has_quicker = choice.estimate.name().is_some();
    request.on_progress(move |progress| {
        if has_quicker && progress.stats.elapsed + progress.stats.setup >= PATIENCE {
            ADVISED.call_once(|| output::remark(ADVICE));
        }
        if is_shown {
            let measure = if progress.building_table { "depth" } else { "bound" };
            output::show_progress_to(measure, progress);
        }
    })
}
