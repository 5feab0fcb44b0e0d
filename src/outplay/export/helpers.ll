; What LLVM calls on WebAssembly, where there is no library. These are linked in after all
; optimisation, which would turn each into a call of itself.

define hidden i128 @__multi3(i128 %a, i128 %b) {
  %a.low = trunc i128 %a to i64
  %b.low = trunc i128 %b to i64
  %a.high = call i64 @high_half(i128 %a)
  %b.high = call i64 @high_half(i128 %b)
  %a0 = and i64 %a.low, 4294967295
  %b0 = and i64 %b.low, 4294967295
  %a1 = lshr i64 %a.low, 32
  %b1 = lshr i64 %b.low, 32
  %p00 = mul i64 %a0, %b0
  %p10 = mul i64 %a1, %b0
  %p01 = mul i64 %a0, %b1
  %p11 = mul i64 %a1, %b1
  %carry0 = lshr i64 %p00, 32
  %middle = add i64 %p10, %carry0
  %middle.low = and i64 %middle, 4294967295
  %carry1 = lshr i64 %middle, 32
  %cross = add i64 %p01, %middle.low
  %carry2 = lshr i64 %cross, 32
  %sum0 = add i64 %p11, %carry1
  %sum1 = add i64 %sum0, %carry2
  %outer0 = mul i64 %a.high, %b.low
  %outer1 = mul i64 %a.low, %b.high
  %sum2 = add i64 %sum1, %outer0
  %high = add i64 %sum2, %outer1
  %low = mul i64 %a.low, %b.low
  %product = call i128 @halves(i64 %low, i64 %high)
  ret i128 %product
}

define hidden i128 @__ashlti3(i128 %value, i32 %count) {
  %by = zext i32 %count to i64
  %within = and i64 %by, 63
  %is_far = icmp uge i64 %by, 64
  %low = trunc i128 %value to i64
  %high = call i64 @high_half(i128 %value)
  %moved = shl i64 %low, %within
  %both = call i64 @llvm.fshl.i64(i64 %high, i64 %low, i64 %within)
  %new.low = select i1 %is_far, i64 0, i64 %moved
  %new.high = select i1 %is_far, i64 %moved, i64 %both
  %result = call i128 @halves(i64 %new.low, i64 %new.high)
  ret i128 %result
}

define hidden i128 @__lshrti3(i128 %value, i32 %count) {
  %result = call i128 @shift_right(i128 %value, i32 %count, i64 0)
  ret i128 %result
}

define hidden i128 @__ashrti3(i128 %value, i32 %count) {
  %high = call i64 @high_half(i128 %value)
  %sign = ashr i64 %high, 63
  %result = call i128 @shift_right(i128 %value, i32 %count, i64 %sign)
  ret i128 %result
}

define internal i128 @shift_right(i128 %value, i32 %count, i64 %fill) alwaysinline {
  %by = zext i32 %count to i64
  %is_far = icmp uge i64 %by, 64
  %low = trunc i128 %value to i64
  %high = call i64 @high_half(i128 %value)
  %moved = call i64 @llvm.fshr.i64(i64 %fill, i64 %high, i64 %by)
  %both = call i64 @llvm.fshr.i64(i64 %high, i64 %low, i64 %by)
  %new.low = select i1 %is_far, i64 %moved, i64 %both
  %new.high = select i1 %is_far, i64 %fill, i64 %moved
  %result = call i128 @halves(i64 %new.low, i64 %new.high)
  ret i128 %result
}

define internal i64 @high_half(i128 %value) alwaysinline {
  %shifted = lshr i128 %value, 64
  %high = trunc i128 %shifted to i64
  ret i64 %high
}

define internal i128 @halves(i64 %low, i64 %high) alwaysinline {
  %low.wide = zext i64 %low to i128
  %high.wide = zext i64 %high to i128
  %shifted = shl i128 %high.wide, 64
  %whole = or i128 %shifted, %low.wide
  ret i128 %whole
}

define hidden i32 @memcmp(ptr %one, ptr %other, i32 %size) {
start:
  br label %test
test:
  %at = phi i32 [0, %start], [%next, %compare]
  %is_done = icmp eq i32 %at, %size
  br i1 %is_done, label %equal, label %compare
compare:
  %one.at = getelementptr i8, ptr %one, i32 %at
  %other.at = getelementptr i8, ptr %other, i32 %at
  %ours = load i8, ptr %one.at
  %theirs = load i8, ptr %other.at
  %ours.wide = zext i8 %ours to i32
  %theirs.wide = zext i8 %theirs to i32
  %difference = sub i32 %ours.wide, %theirs.wide
  %next = add i32 %at, 1
  %is_same = icmp eq i32 %difference, 0
  br i1 %is_same, label %test, label %differ
differ:
  ret i32 %difference
equal:
  ret i32 0
}
