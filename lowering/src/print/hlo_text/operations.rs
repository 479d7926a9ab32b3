//! The HLO opcode and attributes of each StableHLO operation, loops and branches aside.

use super::read::{Attributes, Operation};
use super::syntax::{braced, dims};
use super::{Translated, Untranslatable};

/// These have no attributes, and the same name in HLO but for its hyphens.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "abs", "add", "and", "atan2", "bitcast_convert", "cbrt", "ceil", "clamp", "complex", "convert",
    "cosine", "count_leading_zeros", "divide", "dynamic_update_slice", "erf", "exponential",
    "exponential_minus_one", "floor", "imag", "log", "log_plus_one", "maximum", "minimum",
    "multiply", "negate", "not", "or", "popcnt", "power", "real", "remainder", "reshape",
    "round_nearest_even", "select", "shift_left", "shift_right_arithmetic", "shift_right_logical",
    "sine", "sqrt", "subtract", "tan", "tanh", "tuple", "xor",
];

pub struct Instruction {
    pub opcode: String,
    /// Each with a comma before it.
    pub attributes: String,
}

pub fn instruction(operation: &mut Operation) -> Translated<Instruction> {
    let (name, source, types) = (operation.name, &mut operation.attributes, &operation.types);
    let short = name.split_once('.').map_or(name, |split| split.1);
    let mut it = Renaming { source, text: String::new() };
    let opcode = match short {
        "broadcast_in_dim" => it.list("dims", "dimensions").named("broadcast"),
        "call" => it.call().named(short),
        "cholesky" => it.same(&["lower"]).named(short),
        "compare" => it.single("", "direction").named(short),
        "concatenate" => it.list("dim", "dimensions").named(short),
        "convolution" => it.convolution(&dims(types.get(1).unwrap_or(&""))?).named(short),
        "dot_general" => it
            .sides("batching_dims", "batch_dims")
            .sides("contracting_dims", "contracting_dims")
            .precision("precision")
            .named("dot"),
        "dynamic_slice" => it.list("sizes", "dynamic_slice_sizes").named(short),
        "fft" => it.single("type", "fft_type").list("length", "fft_length").named(short),
        "gather" => it
            .lists(&["offset_dims", "collapsed_slice_dims", "start_index_map", "slice_sizes"])
            .same(&["index_vector_dim", "indices_are_sorted"])
            .named(short),
        "get_tuple_element" => it.single("", "index").named(short),
        "iota" => it.single("dim", "iota_dimension").named(short),
        "optimization_barrier" => "opt-barrier",
        "pad" => it.padding().named(short),
        "reduce" => it.lists(&["dimensions"]).named(short),
        "reduce_window" => it.reduction_window().named(short),
        "reverse" | "transpose" => it.list("dims", "dimensions").named(short),
        "scatter" => it
            .lists(&["update_window_dims", "inserted_window_dims", "scatter_dims_to_operand_dims"])
            .same(&["index_vector_dim", "indices_are_sorted", "unique_indices"])
            .named(short),
        "slice" => it.ranges().named(short),
        "sort" => it.list("dimension", "dimensions").same(&["is_stable"]).named(short),
        "triangular_solve" => {
            it.same(&["left_side", "lower", "unit_diagonal", "transpose_a"]).named(short)
        }
        _ if PLAIN.contains(&short) => short,
        _ => return Err(Untranslatable(format!("`{name}`"))),
    };
    Ok(Instruction { opcode: opcode.replace('_', "-"), attributes: it.text })
}

/// Moves attributes from StableHLO's spelling to HLO's.
struct Renaming<'s, 'a> {
    source: &'s mut Attributes<'a>,
    text: String,
}

impl Renaming<'_, '_> {
    fn named<'n>(&self, opcode: &'n str) -> &'n str {
        opcode
    }

    fn set(&mut self, key: &str, value: &str) -> &mut Self {
        if !value.is_empty() {
            self.text += &format!(", {key}={value}");
        }
        self
    }

    fn single(&mut self, from: &str, to: &str) -> &mut Self {
        let value = self.source.take(from).join(" ");
        self.set(to, &value)
    }

    fn same(&mut self, keys: &[&str]) -> &mut Self {
        keys.iter().fold(self, |it, key| it.single(key, key))
    }

    fn list(&mut self, from: &str, to: &str) -> &mut Self {
        let value = braced(self.source.take(from));
        self.set(to, &value)
    }

    fn lists(&mut self, keys: &[&str]) -> &mut Self {
        keys.iter().fold(self, |it, key| it.list(key, key))
    }

    /// `[0] x [1]`.
    fn sides(&mut self, from: &str, to: &str) -> &mut Self {
        let words = self.source.take(from);
        let sides = ["lhs", "rhs"].into_iter().zip(words.split(|&word| word == "x"));
        sides.fold(self, |it, (side, axes)| it.set(&format!("{side}_{to}"), &braced(axes)))
    }

    fn precision(&mut self, from: &str) -> &mut Self {
        let words = self.source.take(from);
        match words.is_empty() {
            true => self,
            false => self.set("operand_precision", &braced(words).to_lowercase()),
        }
    }

    fn call(&mut self) -> &mut Self {
        let function = self.source.take("").concat().replace('@', "%");
        let marks = ["inlineable", "xla_cpu_small_call"].into_iter();
        let marks =
            marks.filter_map(|key| Some(format!("{key}={:?}", self.source.take(key).pop()?)));
        let marks = braced(marks);
        self.set("to_apply", &function).set("frontend_attributes", &marks)
    }

    fn ranges(&mut self) -> &mut Self {
        let ranges = braced(self.source.take("").iter().map(|range| format!("[{range}]")));
        self.set("slice", &ranges)
    }

    fn padding(&mut self) -> &mut Self {
        let [low, high, interior] = ["low", "high", "interior"].map(|key| self.source.take(key));
        let axes = low.iter().zip(high).zip(interior);
        let axes: Vec<_> = axes.map(|((low, high), gap)| format!("{low}_{high}_{gap}")).collect();
        self.set("padding", &axes.join("x"))
    }

    fn reduction_window(&mut self) -> &mut Self {
        let sizes = self.source.take("window_dimensions").join("x");
        self.window(&sizes, ["window_strides", "padding", "base_dilations", "window_dilations"])
    }

    fn convolution(&mut self, kernel: &[usize]) -> &mut Self {
        let labels = self.source.take("dim_numbers").concat().replace('x', "_");
        // HLO repeats the kernel's spatial sizes, which are those that have a digit as their label.
        let axes = labels.split(['_', '-']).nth(1).unwrap_or_default().chars().zip(kernel);
        let mut spatial: Vec<_> = axes.filter(|axis| axis.0.is_ascii_digit()).collect();
        spatial.sort_unstable();
        let sizes: Vec<_> = spatial.iter().map(|axis| axis.1.to_string()).collect();
        self.window(&sizes.join("x"), ["stride", "pad", "lhs_dilate", "rhs_dilate"])
            .set("dim_labels", &labels)
            .same(&["batch_group_count", "feature_group_count"])
            .precision("precision_config")
    }

    /// `keys` are those of the strides, the padding, and the dilations of input and window.
    fn window(&mut self, sizes: &str, keys: [&str; 4]) -> &mut Self {
        let [strides, padding, input, window] = keys.map(|key| self.source.take(key));
        let padding: Vec<_> = padding.chunks(2).map(|sides| sides.join("_")).collect();
        let fields = [
            ("size", sizes.to_owned()),
            ("stride", strides.join("x")),
            ("pad", padding.join("x")),
            ("lhs_dilate", input.join("x")),
            ("rhs_dilate", window.join("x")),
        ];
        let given = fields.iter().filter(|field| !field.1.is_empty());
        let given: Vec<_> = given.map(|(key, value)| format!("{key}={value}")).collect();
        self.set("window", &format!("{{{}}}", given.join(" ")))
    }
}
