//! The spelling. That XLA takes it, and computes the same, is tested with the feature `xla`.

use super::*;

/// A function of the vector `%arg0` and the scalar `%arg1`, whose lines define `%9`.
fn translate(lines: &str) -> Translated<String> {
    hlo_text(&format!(
        r#"#loc1 = loc("f/\22g\22"(callsite("g"("a.jl":3:0) at "f"("a.jl":7:0))))
module @julia_f {{
  func.func public @main(%arg0: tensor<2xf32> {{tf.aliasing_output = 0 : i32}}, %arg1: tensor<i1>) -> (tensor<2xf32>) {{
    {lines}
    func.return %9 : tensor<2xf32>
  }}
}}
"#
    ))
}

#[test]
fn a_loop_is_passed_what_it_captures() {
    let text = translate(
        "%0, %9 = stablehlo.while(%2 = %arg1, %3 = %arg0) : tensor<i1>, tensor<2xf32>
         cond {
           stablehlo.return %2 : tensor<i1>
         } do {
           %4 = stablehlo.add %3, %arg0 : tensor<2xf32> loc(#loc1)
           stablehlo.return %2, %4 : tensor<i1>, tensor<2xf32>
         }",
    );
    let expected = r#"HloModule julia_f

%region.2 {
  %v_passed.2 = (pred[], f32[2], f32[2]) parameter(0)
  ROOT %v2.2 = pred[] get-tuple-element(%v_passed.2), index=0
  %v3.2 = f32[2] get-tuple-element(%v_passed.2), index=1
  %varg0.2 = f32[2] get-tuple-element(%v_passed.2), index=2
}

%region.3 {
  %v_passed.3 = (pred[], f32[2], f32[2]) parameter(0)
  %v2.3 = pred[] get-tuple-element(%v_passed.3), index=0
  %v3.3 = f32[2] get-tuple-element(%v_passed.3), index=1
  %varg0.3 = f32[2] get-tuple-element(%v_passed.3), index=2
  %v4.3 = f32[2] add(%v3.3, %varg0.3), metadata={op_name="f/\042g\042" source_file="a.jl" source_line=3}
  ROOT %v_results.3 = (pred[], f32[2], f32[2]) tuple(%v2.3, %v4.3, %varg0.3)
}

ENTRY %main {
  %varg0.1 = f32[2] parameter(0)
  %varg1.1 = pred[] parameter(1)
  %v0_in.1 = (pred[], f32[2], f32[2]) tuple(%varg1.1, %varg0.1, %varg0.1)
  %v0_all.1 = (pred[], f32[2], f32[2]) while(%v0_in.1), condition=%region.2, body=%region.3
  %v0.1 = pred[] get-tuple-element(%v0_all.1), index=0
  %v9.1 = f32[2] get-tuple-element(%v0_all.1), index=1
  ROOT %v_results.1 = (f32[2]) tuple(%v9.1)
}
"#;
    assert_eq!(text.unwrap(), expected);
}

#[test]
fn what_is_not_known_is_refused_and_never_dropped() {
    let refusal = |operation: &str| {
        let line = format!("%9 = {operation} : (tensor<2xf32>) -> tensor<2xf32>");
        translate(&line).unwrap_err().to_string()
    };
    assert_eq!(refusal("stablehlo.logistic %arg0"), "`stablehlo.logistic`");
    assert_eq!(
        refusal("stablehlo.exponential %arg0 {result_accuracy = HIGHEST}"),
        "`result_accuracy` of `stablehlo.exponential`"
    );
}

#[test]
fn constants_keep_every_bit() {
    let literal = |ty, word| syntax::literal(&format!("tensor<{ty}>"), &[word]).unwrap();
    assert_eq!(literal("f32", "0xFFC00001"), "-nan(0x400001)");
    assert_eq!(literal("f64", "0xFFF0000000000000"), "-inf");
    assert_eq!(literal("3xf16", "0x0080003C007E"), "{-0e0, 1e0, nan(0x200)}");
    assert_eq!(literal("ui64", "18446744073709551615"), "18446744073709551615");
}
