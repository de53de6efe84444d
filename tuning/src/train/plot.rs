//! The losses over a training run, as an SVG plot.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::reading::Reading;

pub fn svg(readings: &[Reading]) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (840, 320)).into_drawing_area();
        page.fill(&WHITE)?;
        let (left, right) = page.split_horizontally(420);
        panel(&left, "Value: mean squared error", readings, |reading| reading.value)?;
        panel(&right, "Policy: cross-entropy", readings, |reading| reading.policy)?;
        page.present()?;
    }
    Ok(svg)
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    readings: &[Reading],
    losses: fn(&Reading) -> [f64; 2],
) -> Result<()> {
    // The axes need a finite range, even after a run has diverged.
    let finite = || readings.iter().filter(|reading| losses(reading).iter().all(|x| x.is_finite()));
    let low = finite().flat_map(losses).reduce(f64::min).unwrap_or(0.0);
    let high = finite().flat_map(losses).fold(low + 1e-4, f64::max);
    let last = readings.last().map_or(1, |reading| reading.step);
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 16))
        .margin(15)
        .x_label_area_size(35)
        .y_label_area_size(50)
        .build_cartesian_2d(0..last, low..high)?;
    chart.configure_mesh().x_desc("step").x_labels(6).max_light_lines(1).draw()?;
    for (set, (name, color)) in [("training", BLUE), ("validation", RED)].into_iter().enumerate() {
        let points = finite().map(|reading| (reading.step, losses(reading)[set]));
        chart
            .draw_series(LineSeries::new(points, color.stroke_width(2)))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], color));
    }
    Ok(chart.configure_series_labels().position(SeriesLabelPosition::UpperRight).draw()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_losses_are_drawn_even_after_a_run_has_diverged() {
        let reading = |step, loss| Reading { step, value: [loss; 2], policy: [1.5, loss] };
        let svg = svg(&[reading(5, 0.25), reading(10, f64::NAN)]).unwrap();
        assert!(svg.contains("mean squared error") && svg.contains("cross-entropy"));
        assert_eq!(svg.matches("validation").count(), 2);
    }
}
