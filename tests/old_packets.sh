#!/usr/bin/env bash
# Checks that a real miscompile is caught. Mesa 25.0 loses all but the last lane of a packet that is
# put together from unions, as an earlier release of the library did it. This puts that code back.
#
#   tests/old_packets.sh BUILD COMMAND...    where COMMAND runs its arguments on Mesa 25.0
source "$(dirname "$0")/../ci/common.sh"
make_scratch
build=$PWD/$1
edits=(
    'CLT_INLINE uint4 clt_set_lane(uint4 packet, int lane, int size, ulong bits) {'
    'typedef union { ulong u64; float f32; } lane_value;
     CLT_INLINE lane_value from_bits(ulong bits) { lane_value value; value.u64 = bits; return value; }
     CLT_INLINE uint4 clt_set_lane(uint4 packet, int lane, int size, lane_value value) {
         const ulong bits = value.u64;'
    'const ulong bits = CLT_PASTE(clt_bits_of_, tag)((lanes)[lane]);'
    'lane_value bits = from_bits(0); bits.tag = (lanes)[lane];'
)
planted=("${@:2}" env CLT_DEVICE=opencl CLT_STRICT=0 CLT_CACHE_DIR="$scratch/cache"
    LD_PRELOAD="$build/tests/libplant_fault.so" PLANT_EDITS="$(printf '%s\x1f' "${edits[@]}")"
    "$build/cltensor")
call=(sub random:float32:4099 random:float32:4099)

"${planted[@]}" compare "${call[@]}" >"$scratch/raw" || true
grep -q 'The device and the host differ' "$scratch/raw" || fail "The old packets are not miscompiled."
"$build/cltensor" run "${call[@]}" -o "$scratch/host.npy" --device host >/dev/null
for cache in cold warm; do
    "${planted[@]}" run "${call[@]}" -o "$scratch/$cache.npy" >"$scratch/report" 2>&1
    cmp "$scratch/host.npy" "$scratch/$cache.npy"
    grep -q 'fell back' "$scratch/report" || fail "It did not say that it fell back."
done
echo "The old packets were rejected, and the result was right."
