// Stand-ins for the runtime, with one thread and no pool, so that an object links alone.
// The runtime's `abi` module says what each must do. They are weak, so any number of objects may have them.

!ptr = !llvm.ptr
// The end of a `Frame`'s zeroed slots, which here is a list of the blocks held: its length, and its items.
!frame = !llvm.struct<(ptr, i64, i64, i64, ptr)>

llvm.func @"\01aligned_alloc"(i64, i64) -> !ptr
llvm.func @"\01realloc"(!ptr, i64) -> !ptr
llvm.func @"\01free"(!ptr)

llvm.func weak hidden @mgrt_alloc(%frame: !ptr, %bytes: i64) -> !ptr {
  %one = arith.constant 1 : i64
  %word = arith.constant 8 : i64
  %alignment = arith.constant 64 : i64
  %null = llvm.mlir.zero : !ptr
  %length_place = llvm.getelementptr %frame[0, 3] : (!ptr) -> !ptr, !frame
  %list_place = llvm.getelementptr %frame[0, 4] : (!ptr) -> !ptr, !frame
  %length = llvm.load %length_place : !ptr -> i64
  %list = llvm.load %list_place : !ptr -> !ptr
  %longer = arith.addi %length, %one : i64
  %list_bytes = arith.muli %longer, %word : i64
  %grown = llvm.call @"\01realloc"(%list, %list_bytes) : (!ptr, i64) -> !ptr
  %has_room = llvm.icmp "ne" %grown, %null : !ptr
  %result = scf.if %has_room -> !ptr {
    %low_bits = arith.subi %alignment, %one : i64
    %last = arith.ori %bytes, %low_bits : i64
    %rounded = arith.addi %last, %one : i64
    // Before 2.38, glibc's `aligned_alloc` passes over a freed block of the same size, so the heap would grow.
    %plain = llvm.call @"\01realloc"(%null, %rounded) : (!ptr, i64) -> !ptr
    %address = llvm.ptrtoint %plain : !ptr to i64
    %offset = arith.andi %address, %low_bits : i64
    %is_aligned = arith.cmpi ult, %offset, %one : i64
    %block = scf.if %is_aligned -> !ptr {
      scf.yield %plain : !ptr
    } else {
      llvm.call @"\01free"(%plain) : (!ptr) -> ()
      %aligned = llvm.call @"\01aligned_alloc"(%alignment, %rounded) : (i64, i64) -> !ptr
      scf.yield %aligned : !ptr
    }
    %item = llvm.getelementptr %grown[%length] : (!ptr, i64) -> !ptr, !ptr
    llvm.store %block, %item : !ptr, !ptr
    llvm.store %longer, %length_place : i64, !ptr
    llvm.store %grown, %list_place : !ptr, !ptr
    scf.yield %block : !ptr
  } else {
    scf.yield %null : !ptr
  }
  llvm.return %result : !ptr
}

llvm.func weak hidden @mgrt_free(%frame: !ptr, %block: !ptr) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %length_place = llvm.getelementptr %frame[0, 3] : (!ptr) -> !ptr, !frame
  %list_place = llvm.getelementptr %frame[0, 4] : (!ptr) -> !ptr, !frame
  %length = llvm.load %length_place : !ptr -> i64
  %list = llvm.load %list_place : !ptr -> !ptr
  llvm.br ^search(%length : i64)
^search(%left: i64):
  %more = arith.cmpi sgt, %left, %zero : i64
  llvm.cond_br %more, ^compare, ^release
^compare:
  %index = arith.subi %left, %one : i64
  %item = llvm.getelementptr %list[%index] : (!ptr, i64) -> !ptr, !ptr
  %held = llvm.load %item : !ptr -> !ptr
  %found = llvm.icmp "eq" %held, %block : !ptr
  llvm.cond_br %found, ^forget, ^search(%index : i64)
^forget:
  %shorter = arith.subi %length, %one : i64
  %last_item = llvm.getelementptr %list[%shorter] : (!ptr, i64) -> !ptr, !ptr
  %last = llvm.load %last_item : !ptr -> !ptr
  llvm.store %last, %item : !ptr, !ptr
  llvm.store %shorter, %length_place : i64, !ptr
  llvm.br ^release
^release:
  llvm.call @"\01free"(%block) : (!ptr) -> ()
  llvm.return
}

llvm.func weak hidden @mgrt_leave(%place: !ptr) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %null = llvm.mlir.zero : !ptr
  %frame = llvm.load %place : !ptr -> !frame
  %failure = llvm.extractvalue %frame[0] : !frame
  %length = llvm.extractvalue %frame[3] : !frame
  %list = llvm.extractvalue %frame[4] : !frame
  %failed = llvm.icmp "ne" %failure, %null : !ptr
  %unwanted = arith.select %failed, %length, %zero : i64
  scf.for %index = %zero to %unwanted step %one : i64 {
    %item = llvm.getelementptr %list[%index] : (!ptr, i64) -> !ptr, !ptr
    %block = llvm.load %item : !ptr -> !ptr
    llvm.call @"\01free"(%block) : (!ptr) -> ()
  }
  llvm.call @"\01free"(%list) : (!ptr) -> ()
  llvm.return
}

llvm.func weak hidden @mgrt_release(%block: !ptr) {
  llvm.call @"\01free"(%block) : (!ptr) -> ()
  llvm.return
}

llvm.func weak hidden @mgrt_workers(%units: i64, %nanoseconds: i64) -> i64 {
  %one = arith.constant 1 : i64
  llvm.return %one : i64
}

llvm.func weak hidden @mgrt_parallel(%task: !ptr, %environment: !ptr, %units: i64, %workers: i64) {
  %zero = arith.constant 0 : i64
  %any = arith.cmpi sgt, %units, %zero : i64
  scf.if %any {
    llvm.call %task(%environment, %zero, %units, %zero) : !ptr, (!ptr, i64, i64, i64) -> ()
  }
  llvm.return
}

// Only code for x86_64 calls this. `cpuid` takes microseconds in a virtual machine, so the answer is kept.
llvm.mlir.global internal @mg.known_isa(-1 : i64) {alignment = 8 : i64} : i64

llvm.func weak hidden @mgrt_isa() -> i64 {
  %zero = arith.constant 0 : i64
  %place = llvm.mlir.addressof @mg.known_isa : !ptr
  %known = llvm.load %place atomic monotonic {alignment = 8 : i64} : !ptr -> i64
  %unknown = arith.cmpi slt, %known, %zero : i64
  %isa = scf.if %unknown -> i64 {
    %found = llvm.call @mg.detect_isa() : () -> i64
    llvm.store %found, %place atomic monotonic {alignment = 8 : i64} : i64, !ptr
    scf.yield %found : i64
  } else {
    scf.yield %known : i64
  }
  llvm.return %isa : i64
}

!registers = !llvm.struct<(i32, i32, i32, i32)>

llvm.func internal @mg.detect_isa() -> i64 {
  %baseline = arith.constant 0 : i64
  %zero = arith.constant 0 : i32
  %basic_leaf = arith.constant 1 : i32
  // FMA, MOVBE, OSXSAVE, AVX and F16C.
  %basic_bits = arith.constant 0x38401000 : i32
  %basic = llvm.call @mg.cpuid(%basic_leaf) : (i32) -> !registers
  %basic_ecx = llvm.extractvalue %basic[2] : !registers
  %has_avx = llvm.call @mg.has_bits(%basic_ecx, %basic_bits) : (i32, i32) -> i1
  %isa = scf.if %has_avx -> i64 {
    %structured_leaf = arith.constant 7 : i32
    %extended_leaf = arith.constant 0x80000001 : i32
    %structured = llvm.call @mg.cpuid(%structured_leaf) : (i32) -> !registers
    %extended = llvm.call @mg.cpuid(%extended_leaf) : (i32) -> !registers
    %features = llvm.extractvalue %structured[1] : !registers
    %extended_ecx = llvm.extractvalue %extended[2] : !registers
    // The registers that the operating system saves.
    %saved = llvm.inline_asm has_side_effects "xgetbv", "={ax},{cx},~{dx}" %zero : (i32) -> i32

    %ymm_state = arith.constant 0x6 : i32
    %bmi_and_avx2 = arith.constant 0x128 : i32
    %lzcnt = arith.constant 0x20 : i32
    %0 = llvm.call @mg.has_bits(%saved, %ymm_state) : (i32, i32) -> i1
    %1 = llvm.call @mg.has_bits(%features, %bmi_and_avx2) : (i32, i32) -> i1
    %2 = llvm.call @mg.has_bits(%extended_ecx, %lzcnt) : (i32, i32) -> i1
    %3 = arith.andi %0, %1 : i1
    %v3 = arith.andi %2, %3 : i1

    %zmm_state = arith.constant 0xe6 : i32
    // F, DQ, CD, BW and VL.
    %avx512 = arith.constant 0xd0030000 : i32
    %4 = llvm.call @mg.has_bits(%saved, %zmm_state) : (i32, i32) -> i1
    %5 = llvm.call @mg.has_bits(%features, %avx512) : (i32, i32) -> i1
    %6 = arith.andi %4, %5 : i1
    %v4 = arith.andi %v3, %6 : i1

    %7 = arith.extui %v3 : i1 to i64
    %8 = arith.extui %v4 : i1 to i64
    %level = arith.addi %7, %8 : i64
    scf.yield %level : i64
  } else {
    scf.yield %baseline : i64
  }
  llvm.return %isa : i64
}

llvm.func internal @mg.cpuid(%leaf: i32) -> !registers {
  %zero = arith.constant 0 : i32
  %registers = llvm.inline_asm "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}" %leaf, %zero : (i32, i32) -> !registers
  llvm.return %registers : !registers
}

llvm.func internal @mg.has_bits(%word: i32, %bits: i32) -> i1 {
  %present = arith.andi %word, %bits : i32
  %all = arith.cmpi eq, %present, %bits : i32
  llvm.return %all : i1
}
