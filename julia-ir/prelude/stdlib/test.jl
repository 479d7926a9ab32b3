# `Test`. Its macros are built in, and call what `base/testing.jl` defines.

export TestSetException
