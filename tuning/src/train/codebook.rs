//! The lines of one batch. The mapping network runs once for each pattern that the batch meets.

use kaya::training::{
    CHANNELS, LINE_LIMIT, LINE_SCALE, MAPPING, Mapped, Mapping, Variant, add_scaled, line_steps,
};

use super::layers::{Row, add_product, gated, transposed};

pub struct Codebook {
    /// Whether lines are rounded as in play, so that the weights learn to live with it. The
    /// gradient then passes straight through the rounding, and is no longer exact.
    rounds: bool,
    /// For each variant and pattern, its first place in `lines`, or 0 if it has not been met.
    places: Vec<[u32; 1 << 14]>,
    mapped: Vec<Mapped>,
    /// A line of zeros, then two for each of `mapped`: straight and diagonal.
    pub lines: Vec<Row>,
    /// The error of each line.
    pub errors: Vec<Row>,
}

impl Codebook {
    pub fn new(rounds: bool) -> Self {
        let places = vec![[0; _]; Variant::COUNT];
        Self { rounds, places, mapped: Vec::new(), lines: Vec::new(), errors: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.places.as_flattened_mut().fill(0);
        self.mapped.clear();
        for rows in [&mut self.lines, &mut self.errors] {
            rows.clear();
            rows.push(Row([0.0; CHANNELS]));
        }
    }

    /// The places in `lines` of a point's four `patterns`.
    #[inline(always)]
    pub fn rows(&mut self, mapping: &Mapping, variant: Variant, patterns: [u16; 4]) -> [u32; 4] {
        let mut rows = [0; 4];
        for (direction, pattern) in patterns.map(usize::from).into_iter().enumerate() {
            if self.places[variant.index()][pattern] == 0 {
                add(self, mapping, variant, pattern);
            }
            rows[direction] = self.places[variant.index()][pattern] + direction as u32 / 2;
        }
        rows
    }
}

vectorised! {
    fn add(codebook: &mut Codebook, mapping: &Mapping, variant: Variant, pattern: usize) {
        codebook.places[variant.index()][pattern] = codebook.lines.len() as u32;
        let mapped = mapping.run(variant, pattern);
        for mut line in mapped.lines {
            for value in &mut line {
                let rounded = f32::from(line_steps(*value, mapped.ceiling)) / LINE_SCALE;
                let exact = value.max(-LINE_LIMIT).min(mapped.ceiling);
                *value = if codebook.rounds { rounded } else { exact };
            }
            codebook.lines.push(Row(line));
            codebook.errors.push(Row([0.0; CHANNELS]));
        }
        codebook.mapped.push(mapped);
    }

    /// Carries the errors of all the batch's lines back through the mapping network.
    pub fn backward(codebook: &Codebook, mapping: &Mapping, into: &mut Mapping) {
        /// The patterns that go through a matrix product together.
        const CHUNK: usize = 32;
        let outputs: [Box<[_; CHANNELS]>; 2] = [&mapping.straight, &mapping.diagonal].map(|rows| transposed(rows));
        let second: Box<[_; MAPPING]> = transposed(&mapping.hidden);
        let errors = codebook.errors[1..].as_chunks::<2>().0;
        for (mapped, errors) in codebook.mapped.chunks(CHUNK).zip(errors.chunks(CHUNK)) {
            let (count, mut hidden) = (mapped.len(), [[0.0; MAPPING]; CHUNK]);
            for (kind, into) in [&mut into.straight, &mut into.diagonal].into_iter().enumerate() {
                let mut lines = [[0.0; CHANNELS]; CHUNK];
                for ((line, mapped), errors) in lines.iter_mut().zip(mapped).zip(errors) {
                    for (n, (&error, &value)) in errors[kind].0.iter().zip(&mapped.lines[kind]).enumerate() {
                        // In training a clipped number may still be pulled back into its range.
                        let stuck = (value > mapped.ceiling) & ((error < 0.0) | !codebook.rounds)
                            | (value < -LINE_LIMIT) & ((error > 0.0) | !codebook.rounds);
                        line[n] = if stuck { 0.0 } else { error };
                    }
                    add_scaled(&mut into[MAPPING], 1.0, line);
                }
                add_product(&mut into[..MAPPING], |n, row| mapped[row].hidden[n], &lines[..count]);
                add_product(&mut hidden, |row, n| lines[row][n], &outputs[kind][..]);
            }
            for (error, mapped) in hidden.iter_mut().zip(mapped) {
                *error = gated(*error, &mapped.hidden, f32::MAX);
                add_scaled(&mut into.hidden[MAPPING], 1.0, error);
            }
            let mut symmetric = [[0.0; MAPPING]; CHUNK];
            add_product(&mut into.hidden[..MAPPING], |n, row| mapped[row].symmetric[n], &hidden[..count]);
            add_product(&mut symmetric, |row, n| hidden[row][n], &second[..]);
            for (mapped, symmetric) in mapped.iter().zip(symmetric) {
                for (inputs, end) in mapped.inputs.iter().zip(&mapped.ends) {
                    let error = gated(symmetric, end, f32::MAX);
                    for &input in inputs {
                        add_scaled(&mut into.embedding[usize::from(input)], 1.0, &error);
                    }
                }
            }
        }
    }
}
