# A systems programmer's CRC-32 and a ChaCha quarter round.
const POLY = 0xedb88320
const TABLE = let table = Vector{UInt32}(undef, 256)
    for n in 0x00:0xff
        c = UInt32(n)
        for _ in 1:8
            c = isodd(c) ? POLY ⊻ (c >>> 1) : c >>> 1
        end
        table[n+1] = c
    end
    table
end

crc32(bytes) = ~foldl((c, b) -> TABLE[(c % UInt8 ⊻ b)+1] ⊻ (c >> 8), bytes; init=typemax(UInt32))

macro mix(a, b, d, n)
    esc(:($a += $b; $d = bitrotate($d ⊻ $a, $n)))
end

function digest(bytes::Vector{UInt8})
    a, b, c, d = reinterpret(UInt32, bytes)
    @mix a b d 16
    @mix c d b 12
    @mix a b d 8
    @mix c d b 7
    crc32(bytes), [a, b, c, d], bswap(a), sum(count_ones, (a, b, c, d))
end

export digest

#? digest(collect(0x01:0x10))
