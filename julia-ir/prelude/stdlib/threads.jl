# `Threads`. A program sees one thread, as in Julia by default, even where `@threads` uses more.

export Atomic, SpinLock, atomic_add!, atomic_and!, atomic_cas!, atomic_max!, atomic_min!, atomic_or!,
    atomic_sub!, atomic_xchg!, atomic_xor!, nthreads, threadid
public maxthreadid, threadpoolsize

nthreads(pool::Symbol=:default) = pool === :default ? 1 : 0
threadpoolsize(pool::Symbol=:default) = nthreads(pool)
threadid() = 1
maxthreadid() = 1

struct SpinLock <: AbstractLock end

mutable struct Atomic{T}
    value::T
end
Atomic{T}() where {T} = Atomic{T}(zero(T))

Base.getindex(x::Atomic) = x.value
Base.setindex!(x::Atomic, value) = (x.value = value; nothing)

function exchanged_with(combine, x::Atomic{T}, value::T) where {T}
    old = x.value
    x.value = combine(old, value)
    return old
end

atomic_xchg!(x::Atomic, value) = exchanged_with((_, new) -> new, x, value)
atomic_add!(x::Atomic, value) = exchanged_with(+, x, value)
atomic_sub!(x::Atomic, value) = exchanged_with(-, x, value)
atomic_max!(x::Atomic, value) = exchanged_with(max, x, value)
atomic_min!(x::Atomic, value) = exchanged_with(min, x, value)
atomic_and!(x::Atomic, value) = exchanged_with(&, x, value)
atomic_or!(x::Atomic, value) = exchanged_with(|, x, value)
atomic_xor!(x::Atomic, value) = exchanged_with(xor, x, value)
atomic_cas!(x::Atomic, expected, value) =
    exchanged_with((old, new) -> old === expected ? new : old, x, value)
