# Activations, losses and layers. At a corner the convention is that of NNlib's or Flux's own rule.

using Flux, Functors, MLUtils, NNlib, Optimisers

const REALS = (0, -0.0, 1, -1, 0.5, 3, -3, 6)
const SCORES = ([0 0; 0 0], [1 0; 0 1], [1 1; 1 1], [2 0; -1 0], [1 2; 2 4])
const GATES = ([0, 0, 0, 0], [1, 0, -1, 1])
const LABELLED = (([0.5, 0.5], [0, 1]), ([0.25, 0.75], [0.25, 0.75]), ([0.5, 0.25], [1, 1]))
const MATCHED = (([0, 1], [0, 1]), ([1, -1], [0, 1]), ([0.5, 3], [1, 0]))
const IMAGES = map(A -> reshape(A, 4, 2, 1, 1), ([0 0; 0 0; 0 0; 0 0], [1 0; 0 1; 1 1; -1 2]))
const STEPS = (([0, 1], [1, -1]), ([1, 1], [2, 0.5]))
# The largest element is tied in the first, where the pool credits the one that it meets first.
const PEAKS = map(A -> reshape(A, 2, 2, 1, 1), ([1 1; 0 1], [2 0; 0 1]))

# Weights that follow the input, so that a layer is differentiated in both.
from(x) = (sizes...) -> reshape(x[1:prod(sizes)], sizes)

#? σ sigmoid sigmoid_fast logσ logsigmoid softplus tanh_fast by x -> (σ(x), sigmoid(x),
#+ sigmoid_fast(x), logσ(x), logsigmoid(x), softplus(x), tanh_fast(x)) at REALS
#? swish mish lisht logcosh tanhshrink gelu gelu_tanh gelu_erf by x -> (swish(x), mish(x), lisht(x),
#+ logcosh(x), tanhshrink(x), gelu(x), gelu_tanh(x), gelu_erf(x)) at REALS
#? relu relu6 hardtanh hardσ hardsigmoid trelu thresholdrelu softshrink at REALS as x -> 0
#? leakyrelu at REALS as x -> x / 100
#? elu softsign at REALS as x -> x
#? celu at REALS as expm1
#? selu at REALS as x -> 1.7580993408473766 * expm1(x)
#? hardswish at REALS as x -> x * (x + 3) / 6

#? softmax softmax! logsoftmax logsoftmax! logsumexp glu bias_act! by A -> (softmax(A),
#+ softmax!(copy(A); dims=2), logsoftmax(A), logsoftmax!(copy(A)), logsumexp(A), glu(A),
#+ bias_act!(tanh, copy(A), A[:, 1])) at SCORES
#? Flux.crossentropy Flux.binarycrossentropy Flux.poisson_loss at LABELLED
#? Flux.kldivergence Flux.msle by (p, y) -> F(p, y .^ 2 .+ 0.1) at LABELLED
#? Flux.mse Flux.logitcrossentropy Flux.logitbinarycrossentropy Flux.label_smoothing by (p, y) -> (
#+ Flux.mse(p, y), Flux.logitcrossentropy(p, y), Flux.logitbinarycrossentropy(p, y),
#+ Flux.label_smoothing(y, 0.1)) at MATCHED
#? Flux.mae at (([0], [0]), ([1], [0])) as (p, y) -> 0
#? Flux.huber_loss at (([0], [0]), ([1], [0]), ([0], [2])) as (p, y) -> p[1] - y[1]
#? Flux.hinge_loss at (([1], [1]), ([0], [1]), ([2], [1])) as (p, y) -> 1 - p[1] * y[1]
#? Flux.squared_hinge_loss at (([1], [1]), ([0], [1]), ([2], [1])) as (p, y) -> (1 - p[1] * y[1])^2

#? batched_mul ⊠ batched_vec batched_transpose batched_adjoint by A -> (B = reshape(A, 2, 1, 2);
#+ (batched_mul(B, batched_transpose(B)), batched_adjoint(B) ⊠ B, batched_vec(B, A[1:1, :]))) at SCORES
#? dot_product_attention dot_product_attention_scores by A -> (B = reshape(A, 2, 2, 1);
#+ (dot_product_attention(B, B, B; mask=make_causal_mask(B)),
#+ dot_product_attention_scores(reshape(A, 2, 1, 2, 1), reshape(A, 2, 1, 2, 1)))) at SCORES
#? NNlib.gather NNlib.scatter NNlib.scatter! dropout by A -> (NNlib.gather(A, [2, 2, 1]),
#+ NNlib.scatter(*, A, [1, 1]; dstsize=(2, 1)), NNlib.scatter!(+, copy(A), A, [2, 2]),
#+ dropout(A, 0)) at SCORES
#? conv conv! depthwiseconv by x -> (w = from(x)(2, 2, 1, 1); (conv(x, w; pad=1),
#+ conv!(zeros(3, 1, 1, 1), x, w, DenseConvDims(x, w)), depthwiseconv(x, w))) at IMAGES
#? meanpool meanpool! pad_constant pad_zeros upsample_nearest by x -> (meanpool(x, (2, 2); stride=1),
#+ meanpool!(zeros(2, 1, 1, 1), x, PoolDims(x, (2, 2))), pad_constant(x, (1, 0), x[1]; dims=1),
#+ pad_zeros(x, (0, 1); dims=2), upsample_nearest(x, (2, 1))) at IMAGES
#? maxpool maxpool! MaxPool GlobalMaxPool AdaptiveMaxPool by x -> (maxpool(x, (2, 2)),
#+ maxpool!(zeros(1, 1, 1, 1), x, PoolDims(x, (2, 2))), MaxPool((2, 2))(x), GlobalMaxPool()(x),
#+ AdaptiveMaxPool((1, 1))(x)) at PEAKS as x -> ntuple(_ -> [x[1]], 5)

#? Dense Chain Flux.Scale Parallel SkipConnection Embedding Dropout by A -> (
#+ Chain(Dense(A, A[:, 1], tanh), Flux.Scale(A[:, 2]), Dropout(0.0))(A),
#+ Parallel(+, Dense(A), SkipConnection(Dense(A), .*))(A), Embedding(A)([2, 2])) at SCORES
#? Maxout by v -> Maxout(x -> x[1:1], x -> x[2:2])(v) at ([1, 1], [0, 1], [1, 0]) as v -> v[2:2]
#? Flux.flatten Flux.unsqueeze fmap cpu gpu Flux.trainable by A -> (Flux.flatten(A),
#+ Flux.unsqueeze(A; dims=1), fmap(x -> x .^ 2, (a=A,)), cpu(A), gpu(A), Flux.trainable((A,))) at SCORES
#? Conv CrossCor DepthwiseConv ConvTranspose by x -> (w = from(x)(2, 2, 1, 1); (Conv(w)(x),
#+ CrossCor(w)(x), DepthwiseConv((2, 1), 1 => 2; init=from(x))(x), ConvTranspose(w)(x))) at IMAGES
#? MeanPool GlobalMeanPool AdaptiveMeanPool by x -> (MeanPool((2, 2))(x), GlobalMeanPool()(x),
#+ AdaptiveMeanPool((2, 1))(x)) at IMAGES
#? Flux.normalise LayerNorm BatchNorm InstanceNorm GroupNorm by x -> (
#+ Flux.normalise(x; dims=1, eps=0.5), LayerNorm(4; eps=0.5)(x),
#+ BatchNorm(1; eps=0.5, track_stats=false)(x), InstanceNorm(1; eps=0.5)(x),
#+ GroupNorm(1, 1; eps=0.5)(x)) at IMAGES

#? RNNCell RNN Recurrence by A -> (cell = RNNCell(tanh, A, A, A[:, 1]);
#+ (RNN(cell)(A), Recurrence(cell)(A[:, 1:1]))) at SCORES
#? LSTMCell LSTM by v -> LSTM(LSTMCell(hcat(v), hcat(v), v))(hcat(v[1]), (v[2:2], v[3:3])) at GATES
#? GRUCell GRU by v -> GRU(GRUCell(hcat(v[1:3]), hcat(v[2:4]), v[1:3]))(hcat(v[1]), v[2:2]) at GATES
#? MultiHeadAttention by A -> MultiHeadAttention(2; nheads=1, init=from(A))(reshape(A, 2, 2, 1))
#+ at SCORES
#? GRUv3Cell GRUv3 by v -> GRUv3(GRUv3Cell(hcat(v[1:3]), hcat(v[2:4]), v[1:3], hcat(v[4])))(hcat(v[1]), v[2:2])
#+ at GATES

#? pad_circular pad_reflect pad_repeat pad_symmetric upsample_linear upsample_bilinear upsample_trilinear
#+ Upsample pixel_shuffle PixelShuffle lpnormpool by x -> (pad_circular(x, (1, 1)), pad_reflect(x, (1, 1)),
#+ pad_repeat(x, (1, 1)), pad_symmetric(x, (1, 1)), upsample_linear(x[:, :, :, 1], 2), upsample_bilinear(x, 2),
#+ upsample_trilinear(reshape(x, 2, 2, 2, 1, 1), 2), Upsample(2)(x), pixel_shuffle(reshape(x, 2, 1, 4, 1), 2),
#+ PixelShuffle(2)(reshape(x, 1, 2, 4, 1)), lpnormpool(x .+ 2, 3, (2, 2))) at IMAGES
#? Flux.dice_coeff_loss Flux.tversky_loss Flux.focal_loss Flux.binary_focal_loss Flux.siamese_contrastive_loss
#+ by (p, y) -> (Flux.dice_coeff_loss(p, y), Flux.tversky_loss(p, y), Flux.focal_loss(p, y),
#+ Flux.binary_focal_loss(p, y), Flux.siamese_contrastive_loss(p, y)) at LABELLED
#? Flux.Bilinear PairwiseFusion EmbeddingBag WeightNorm Flux.remove_weight_norms AlphaDropout Flux.activations
#+ by A -> (Flux.Bilinear(reshape(A, 1, 2, 2), false)(A, A), PairwiseFusion(+, Dense(A), Dense(A))(A),
#+ EmbeddingBag(A)([2, 1, 2]), Flux.remove_weight_norms(WeightNorm(Dense(A .+ 3))).weight, AlphaDropout(0.0)(A),
#+ Flux.activations(Chain(Dense(A), Dense(A)), A)) at SCORES
#? f64 fmapstructure Flux.state Flux.loadmodel! Flux.params trainables destructure by A -> (f64(Dense(A)).weight,
#+ fmapstructure(x -> x .^ 2, (a=A,)), Flux.state(Dense(A)).weight, Flux.loadmodel!((a=zeros(2, 2),), (a=A,)),
#+ sum(sum, Flux.params(Dense(A))), trainables(Dense(A))[1], (both = destructure(Dense(A));
#+ both[2](both[1] .^ 2)(A))) at SCORES
#? MLUtils.batch unbatch chunk getobs eachobs splitobs DataLoader by A -> (MLUtils.batch([A[:, 1], A[:, 2]]),
#+ unbatch(A)[2], chunk(A, 2)[1], getobs(A, 2), first(eachobs(A)), splitobs(A; at=1),
#+ first(DataLoader(A; batchsize=2))) at SCORES

#? Optimisers.setup Optimisers.update Optimisers.update! OptimiserChain Descent Momentum Adam AdamW
#+ WeightDecay ClipGrad by (x, dx) -> (rule = OptimiserChain(ClipGrad(9), WeightDecay(0.5),
#+ Momentum(0.5), Descent(2)); (Optimisers.update(Optimisers.setup(rule, x), x, dx)[2],
#+ Optimisers.update!(Optimisers.setup(OptimiserChain(Adam(1, (0.5, 0.5), 1), AdamW(1, (0.5, 0.5),
#+ 0.5, 1)), x), copy(x), dx)[2])) at STEPS
#? Nesterov RMSProp Rprop AdaGrad AdaDelta Lion SignDecay ClipNorm AccumGrad RAdam AdaMax OAdam AMSGrad
#+ NAdam AdaBelief Optimisers.apply! Optimisers.init by (x, dx) -> map(rule -> collect(Optimisers.apply!(rule,
#+ Optimisers.init(rule, x .+ 2), x .+ 2, dx)[2]), (Nesterov(1), RMSProp(1, 0.5, 1), Rprop(1), AdaGrad(1, 1),
#+ AdaDelta(0.5, 1), Lion(1), SignDecay(1), ClipNorm(1), AccumGrad(1), RAdam(1),
#+ AdaMax(1, (0.5, 0.5), 1), OAdam(1, (0.5, 0.5), 1), AMSGrad(1, (0.5, 0.5), 0.01), NAdam(1, (0.5, 0.5), 1),
#+ AdaBelief(1, (0.5, 0.5), 1))) at STEPS
#? MixedPrecision by (x, dx) -> Optimisers.update(Optimisers.setup(MixedPrecision(Float64, Descent(2)), x), x, dx)[2]
#+ at STEPS
#? Flux.train! by (x, dx) -> (model = (w=copy(x),); Flux.train!((m, d) -> sum(abs2, m.w .* d), model, (dx,),
#+ Descent(0.5)); model.w) at STEPS

#- ConvDims DenseConvDims PoolDims SamePad make_causal_mask onehot onehotbatch onecold initialstates
#- glorot_normal glorot_uniform kaiming_normal kaiming_uniform ones32 zeros32 rand32 randn32 testmode!
#- trainmode! AbstractRule
#- adjust adjust! freeze! thaw! Leaf cpu_device gpu_device get_device early_stopping patience
#- plateau identity_init lecun_normal orthogonal sparse_init truncated_normal outputsize numobs shuffleobs
#- fill_like ones_like rand_like randn_like zeros_like

# They round, so differences cannot show their slopes.
#- bf16 f16 f32 quantize QuantizedMatrix
