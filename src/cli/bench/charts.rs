//! The report's charts. `plotters` draws in fixed colours, which the page's style sheet finds
//! by value: to suit the axes to a dark page, and to dash or hide one contender's marks.

use std::{collections::BTreeMap, error::Error, ops::Range};

use plotters::{coord::Shift, element::DynElement, prelude::*};

use super::{
    cell::{Measurement, median},
    figures,
    results::{Results, Total, cells_of, geometric_mean},
    series::{Marker, Series},
};

const SIZE: (u32, u32) = (480, 350);
/// `report.css` finds the axes by these two colours, so change both files together.
const AXES: RGBColor = RGBColor(0x62, 0x68, 0x72);
const GRID: RGBColor = RGBColor(0xE2, 0xDB, 0xCD);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// How many instances each contender finishes within a given time for each. `None` if none did.
pub(super) fn solved_against_time(results: &Results) -> Option<String> {
    let series = each_contender(results, |contender| {
        let measurements = Total::of(&results.rounds, contender).measurements;
        let mut times: Vec<_> = measurements.iter().map(Measurement::comparable_seconds).collect();
        times.sort_by(f64::total_cmp);
        times
    });
    let times = decades(series.iter().flatten().copied())?;
    let instances = Total::of(&results.rounds, 0).tried;
    svg(|canvas| {
        let mut chart =
            frame(canvas).build_cartesian_2d(times.clone().log_scale(), 0..instances)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("time for one instance (log scale)").y_desc("instances solved");
        mesh.x_labels(8).x_label_formatter(&|&time| whole(figures::seconds(time)));
        styled(&mut mesh).draw()?;
        for (contender, times_taken) in series.iter().enumerate() {
            let steps = (0..).zip(times_taken).flat_map(|(n, &time)| [(time, n), (time, n + 1)]);
            let end = times_taken.last().map(|_| (times.end, times_taken.len()));
            chart.draw_series(LineSeries::new(
                steps.chain(end),
                Series(contender).colour().stroke_width(2),
            ))?;
        }
        Ok(())
    })
}

/// A dot for each solved cell, and a line through each contender's median at each depth. `None`
/// if nothing was solved.
pub(super) fn nodes_against_depth(results: &Results) -> Option<String> {
    let series = each_contender(results, |contender| {
        let mut by_depth: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
        for (round, cell) in cells_of(&results.rounds, contender) {
            if let (Some(depth), Some(measurement)) = (round.depth(), cell.finished()) {
                by_depth.entry(depth).or_default().push(measurement.expanded.max(1) as f64);
            }
        }
        by_depth
    });
    let nodes = decades(series.iter().flat_map(BTreeMap::values).flatten().copied())?;
    let depths = || series.iter().flat_map(BTreeMap::keys);
    let depths = depths().min()?.saturating_sub(1)..depths().max()? + 1;
    svg(|canvas| {
        let mut chart = frame(canvas).build_cartesian_2d(depths, nodes.log_scale())?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("solution depth, in moves").y_desc("nodes expanded (log scale)");
        mesh.x_labels(8).y_label_formatter(&|&nodes| whole(figures::quantity(nodes)));
        styled(&mut mesh).draw()?;
        for (contender, mut by_depth) in series.into_iter().enumerate() {
            let medians = by_depth.iter_mut().map(|(&depth, nodes)| (depth, median(nodes)));
            chart.draw_series(LineSeries::new(
                medians,
                Series(contender).colour().stroke_width(2),
            ))?;
            for (depth, nodes) in by_depth {
                let dot = |nodes| marker(Series(contender), (depth, nodes), 3, 0.8);
                chart.draw_series(nodes.into_iter().map(dot))?;
            }
        }
        Ok(())
    })
}

/// A faint mark for each solution, and a bold one for each contender's geometric means. `None` if
/// nothing was solved.
pub(super) fn cost_against_time(results: &Results) -> Option<String> {
    let series = each_contender(results, |contender| {
        let points = cells_of(&results.rounds, contender).filter_map(|(round, cell)| {
            Some((cell.finished()?.comparable_seconds(), round.cost_ratio(cell)?))
        });
        points.collect::<Vec<_>>()
    });
    let times = decades(series.iter().flatten().map(|&(time, _)| time))?;
    let worst = series.iter().flatten().map(|&(_, cost)| cost).fold(1.1, f64::max);
    // A few very long solutions would flatten all the rest.
    let is_log = worst > 8.0;
    let height = |cost: f64| if is_log { cost.log10() } else { cost };
    let margin = (height(worst) - height(1.0)) / 20.0;
    let costs = height(1.0) - margin..height(worst) + margin;
    svg(|canvas| {
        let mut chart = frame(canvas).build_cartesian_2d(times.log_scale(), costs)?;
        let mut mesh = chart.configure_mesh();
        let scale = if is_log { " (log scale)" } else { "" };
        mesh.x_desc("time for one instance (log scale)")
            .y_desc(format!("cost over the best{scale}"));
        let decimals = if worst < 2.0 { 2 } else { 1 };
        let label = |&y: &f64| figures::ratio(if is_log { 10_f64.powf(y) } else { y }, decimals);
        mesh.x_labels(8).x_label_formatter(&|&time| whole(figures::seconds(time)));
        styled(mesh.y_labels(8).y_label_formatter(&label)).draw()?;
        for (contender, points) in series.iter().enumerate() {
            let mark = |&(time, cost)| marker(Series(contender), (time, height(cost)), 2, 0.4);
            chart.draw_series(points.iter().map(mark))?;
        }
        for (contender, points) in series.iter().enumerate() {
            let time = geometric_mean(points.iter().map(|&(time, _)| time));
            let mean = time.zip(geometric_mean(points.iter().map(|&(_, cost)| cost)).map(height));
            chart.draw_series(mean.map(|point| marker(Series(contender), point, 6, 1.0)))?;
        }
        Ok(())
    })
}

fn marker<'a, Point: Clone + 'static>(
    series: Series,
    at: Point,
    size: u32,
    opacity: f64,
) -> DynElement<'static, SVGBackend<'a>, Point> {
    let colour = series.colour().mix(opacity);
    let pen = colour.stroke_width(size.div_ceil(3));
    match series.marker() {
        Marker::Dot => Circle::new(at, size, colour.filled()).into_dyn(),
        Marker::Triangle => TriangleMarker::new(at, size + 2, colour.filled()).into_dyn(),
        Marker::Cross => Cross::new(at, size, pen).into_dyn(),
        Marker::Ring => Circle::new(at, size, pen).into_dyn(),
    }
}

fn each_contender<T>(results: &Results, make: impl Fn(usize) -> T) -> Vec<T> {
    (0..results.contenders.len()).map(make).collect()
}

/// The whole powers of ten that enclose some positive values.
fn decades(values: impl Iterator<Item = f64> + Clone) -> Option<Range<f64>> {
    let least = values.clone().reduce(f64::min)?;
    let most = values.reduce(f64::max)?;
    // The range starts slightly lower, or rounding could lose the first label.
    Some(10_f64.powf(least.log10().floor() - 1e-9)..10_f64.powf(most.log10().floor() + 1.0))
}

fn whole(figure: String) -> String {
    figure.replace(".0", "")
}

fn frame<'a, 'b>(canvas: &'a Canvas<'b>) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(canvas);
    builder.margin(10).margin_right(24).x_label_area_size(44).y_label_area_size(64);
    builder
}

fn styled<'m, 'a, 'b, X, Y, XT, YT, B: DrawingBackend>(
    mesh: &'m mut plotters::chart::MeshStyle<'a, 'b, X, Y, B>,
) -> &'m mut plotters::chart::MeshStyle<'a, 'b, X, Y, B>
where
    X: Ranged<ValueType = XT> + plotters::coord::ranged1d::ValueFormatter<XT>,
    Y: Ranged<ValueType = YT> + plotters::coord::ranged1d::ValueFormatter<YT>,
{
    let font = ("sans-serif", 16).into_font().color(&AXES);
    mesh.max_light_lines(1).light_line_style(TRANSPARENT).bold_line_style(GRID).axis_style(AXES);
    mesh.label_style(font.clone()).axis_desc_style(font)
}

fn svg(draw: impl FnOnce(&Canvas<'_>) -> Drawn) -> Option<String> {
    let mut text = String::new();
    draw(&SVGBackend::with_string(&mut text, SIZE).into_drawing_area())
        .expect("drawing into memory cannot fail");
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::{
        super::results::tests::{results, solved},
        *,
    };

    #[test]
    fn zero_times_zero_nodes_and_zero_moves_can_be_charted() {
        let results = results(&[[solved(0, true, 0.0), solved(0, true, 0.0)]]);
        let chart = nodes_against_depth(&results).unwrap();
        assert_eq!(chart.matches("<circle").count(), 2);
        assert!(solved_against_time(&results).unwrap().contains("1 µs"));
        assert!(cost_against_time(&results).unwrap().contains("1.00x"));
    }

    #[test]
    fn with_nothing_solved_there_is_no_chart() {
        let results = results(&[]);
        assert_eq!((nodes_against_depth(&results), solved_against_time(&results)), (None, None));
        assert_eq!(cost_against_time(&results), None);
    }
}
