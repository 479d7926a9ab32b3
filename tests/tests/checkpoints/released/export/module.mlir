#loc0 = loc("absorb!"("absorb!"("tests/tests/gen.rs":33:0)))
#loc1 = loc("absorb!"("absorb!"("tests/tests/gen.rs":34:0)))
module @julia_absorb_ {
  func.func public @main(%arg0: tensor<2x2xf32>, %arg1: tensor<2xf32> {tf.aliasing_output = 3 : i32}, %arg2: tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<f32>, tensor<2xf32>) {
    %0 = stablehlo.dot_general %arg2, %arg0, contracting_dims = [0] x [0], precision = [HIGHEST, HIGHEST] : (tensor<2xf32>, tensor<2x2xf32>) -> tensor<2xf32> loc(#loc0)
    %1 = stablehlo.constant dense<0.5> : tensor<f32> loc(#loc0)
    %2 = stablehlo.broadcast_in_dim %1, dims = [] : (tensor<f32>) -> tensor<2xf32> loc(#loc0)
    %3 = stablehlo.multiply %2, %0 : tensor<2xf32> loc(#loc0)
    %4 = stablehlo.add %arg1, %3 : tensor<2xf32> loc(#loc0)
    %5 = stablehlo.constant dense<0.0> : tensor<f32> loc(#loc1)
    %6 = "stablehlo.reduce"(%4, %5) ({
    ^bb0(%7: tensor<f32>, %8: tensor<f32>):
      %9 = stablehlo.add %7, %8 : tensor<f32> loc(#loc1)
      stablehlo.return %9 : tensor<f32>
    }) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> (tensor<f32>) loc(#loc1)
    func.return %arg0, %4, %6, %4 : tensor<2x2xf32>, tensor<2xf32>, tensor<f32>, tensor<2xf32>
  }
}
