//! The report's two charts. `plotters` draws in fixed colours, which the page's style sheet finds
//! by value: to suit the axes to a dark page, and to hide one contender's marks.

use std::{collections::BTreeMap, error::Error, ops::Range};

use plotters::{coord::Shift, prelude::*};

use super::{
    cell::{Measurement, median},
    results::Results,
    table,
};

const SIZE: (u32, u32) = (480, 350);
/// `report.css` names these two.
const AXES: RGBColor = RGBColor(0x62, 0x68, 0x72);
const GRID: RGBColor = RGBColor(0xE2, 0xDB, 0xCD);
/// Each is legible on white and on near black.
const PALETTE: [u32; 12] = [
    0x3B7DD8, 0xE8710A, 0x1E9E6A, 0xD93A49, 0x9A62D6, 0x9C6B43, 0xE268B8, 0x15AEC4, 0xB5A100,
    0x8A919C, 0x6DB52E, 0x5B5FE8,
];

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// A colour that no other contender has, if only by a shade once the palette is used up.
pub(super) fn colour(contender: usize) -> RGBColor {
    let value = PALETTE[contender % PALETTE.len()] ^ (contender / PALETTE.len()) as u32;
    let [_, red, green, blue] = value.to_be_bytes();
    RGBColor(red, green, blue)
}

/// How many instances each contender settles within a given time for each. `None` if none did.
pub(super) fn solved_against_time(results: &Results) -> Option<String> {
    let series = each_contender(results, |contender| {
        let measurements = results.total(contender).measurements;
        let mut times: Vec<_> = measurements.iter().map(Measurement::comparable_seconds).collect();
        times.sort_by(f64::total_cmp);
        times
    });
    let times = decades(series.iter().flatten().copied())?;
    let instances = results.total(0).tried;
    svg(|canvas| {
        let mut chart =
            frame(canvas).build_cartesian_2d(times.clone().log_scale(), 0..instances)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("time for one instance (log scale)").y_desc("instances solved");
        mesh.x_labels(8).x_label_formatter(&|&time| whole(table::seconds(time)));
        styled(&mut mesh).draw()?;
        for (contender, times_taken) in series.iter().enumerate() {
            let steps = (0..).zip(times_taken).flat_map(|(n, &time)| [(time, n), (time, n + 1)]);
            let end = times_taken.last().map(|_| (times.end, times_taken.len()));
            chart.draw_series(LineSeries::new(
                steps.chain(end),
                colour(contender).stroke_width(2),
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
        for (round, cell) in results.cells_of(contender) {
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
        mesh.x_labels(8).y_label_formatter(&|&nodes| whole(table::quantity(nodes)));
        styled(&mut mesh).draw()?;
        for (contender, mut by_depth) in series.into_iter().enumerate() {
            let medians = by_depth.iter_mut().map(|(&depth, nodes)| (depth, median(nodes)));
            chart.draw_series(LineSeries::new(medians, colour(contender).stroke_width(2)))?;
            for (depth, nodes) in by_depth {
                let dot =
                    |nodes| Circle::new((depth, nodes), 3, colour(contender).mix(0.8).filled());
                chart.draw_series(nodes.into_iter().map(dot))?;
            }
        }
        Ok(())
    })
}

fn each_contender<T>(results: &Results, make: impl Fn(usize) -> T) -> Vec<T> {
    (0..results.names.len()).map(make).collect()
}

/// The whole powers of ten that enclose some positive values.
fn decades(values: impl Iterator<Item = f64> + Clone) -> Option<Range<f64>> {
    let (least, most) = (values.clone().reduce(f64::min)?, values.reduce(f64::max)?);
    // A shade under, or rounding could lose the first label.
    Some(10_f64.powf(least.log10().floor() - 1e-9)..10_f64.powf(most.log10().floor() + 1.0))
}

fn whole(figure: String) -> String {
    figure.replace(".0", "")
}

fn frame<'a, 'b>(canvas: &'a Canvas<'b>) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(canvas);
    builder.margin(10).margin_right(24).x_label_area_size(44).y_label_area_size(56);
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
    }

    #[test]
    fn with_nothing_solved_there_is_no_chart() {
        let results = results(&[]);
        assert_eq!((nodes_against_depth(&results), solved_against_time(&results)), (None, None));
    }
}
