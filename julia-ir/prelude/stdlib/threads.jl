# `Threads`. A call runs on one.

export nthreads, threadid

nthreads(pool::Symbol=:default) = pool === :default ? 1 : 0
threadid() = 1
