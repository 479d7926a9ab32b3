# Tasks and locks. A task has ended by the time that it is made, and the trips of a loop run on several
# threads only where they share nothing, so no lock ever has to wait.

# What `@threads` wraps its iterable in.
threaded(items) = items

struct Task
    result
end

# What `@spawn` and `@async` call.
spawned(work) = Task(work())

fetch(task::Task) = task.result
fetch(x) = x
wait(::Task) = nothing
istaskdone(::Task) = true
istaskstarted(::Task) = true
istaskfailed(::Task) = false
yield() = nothing

abstract type AbstractLock end
struct ReentrantLock <: AbstractLock end

lock(::AbstractLock) = nothing
lock(work, ::AbstractLock) = work()
unlock(::AbstractLock) = nothing
