# `Flux.Losses`, which exports what Flux only has.

using Flux

export binary_focal_loss, binarycrossentropy, crossentropy, dice_coeff_loss, focal_loss, hinge_loss,
    huber_loss, kldivergence, label_smoothing, logitbinarycrossentropy, logitcrossentropy, mae, mse,
    msle, poisson_loss, siamese_contrastive_loss, squared_hinge_loss, tversky_loss
