// What the C entries share. `Frame` and `Site` are those of the runtime's `abi` module.
//
// LLVM drops a leading \01 from a symbol. So these declarations are the C library's functions,
// whatever types the program has declared them with.

!ptr = !llvm.ptr
!frame = !llvm.struct<(ptr, i64, i64)>
!site = !llvm.struct<(ptr, ptr, i64, i64, i64)>

llvm.func @"\01snprintf"(!ptr, i64, !ptr, ...) -> i32
llvm.func @"\01strlen"(!ptr) -> i64
llvm.func @"\01dprintf"(i32, !ptr, ...) -> i32
llvm.func @"\01abort"()
llvm.func @mgrt_leave(!ptr)
llvm.func @mgrt_release(!ptr)

llvm.mlir.global private constant @mg.place_format(" (%s:%lld:%lld)\00")
llvm.mlir.global private constant @mg.argument_format("argument %lld is a null pointer\00")
llvm.mlir.global private constant @mg.result_format("the place for result %lld is a null pointer\00")
llvm.mlir.global private constant @mg.abort_format("error: %s\0A\00")

// Puts a formatted text at the end of the first `start` bytes of an `mg_error`, as far as it fits.
llvm.func internal @mg.append(%error: !ptr, %start: i64, %format: !ptr, %x: i64, %y: i64, %z: i64) {
  %capacity = arith.constant 512 : i64
  %room = arith.subi %capacity, %start : i64
  %end = llvm.getelementptr %error[%start] : (!ptr, i64) -> !ptr, i8
  %0 = llvm.call @"\01snprintf"(%end, %room, %format, %x, %y, %z) vararg(!llvm.func<i32 (ptr, i64, ptr, ...)>)
    : (!ptr, i64, !ptr, i64, i64, i64) -> i32
  llvm.return
}

// Describes a frame's failure in `error`, unless that is null, and returns its code.
llvm.func internal @mg.report(%error: !ptr, %failed: !ptr) -> i32 {
  %zero = arith.constant 0 : i64
  %null = llvm.mlir.zero : !ptr
  %frame = llvm.load %failed : !ptr -> !frame
  %address = llvm.extractvalue %frame[0] : !frame
  %site = llvm.load %address : !ptr -> !site
  %wanted = llvm.icmp "ne" %error, %null : !ptr
  scf.if %wanted {
    %format = llvm.extractvalue %site[0] : !site
    %x = llvm.extractvalue %frame[1] : !frame
    %y = llvm.extractvalue %frame[2] : !frame
    llvm.call @mg.append(%error, %zero, %format, %x, %y, %zero) : (!ptr, i64, !ptr, i64, i64, i64) -> ()
    %line = llvm.extractvalue %site[2] : !site
    %placed = arith.cmpi sgt, %line, %zero : i64
    scf.if %placed {
      %length = llvm.call @"\01strlen"(%error) : (!ptr) -> i64
      %place = llvm.mlir.addressof @mg.place_format : !ptr
      %name = llvm.extractvalue %site[1] : !site
      %file = llvm.ptrtoint %name : !ptr to i64
      %column = llvm.extractvalue %site[3] : !site
      llvm.call @mg.append(%error, %length, %place, %file, %line, %column) : (!ptr, i64, !ptr, i64, i64, i64) -> ()
    }
  }
  %kind = llvm.extractvalue %site[4] : !site
  %code = arith.trunci %kind : i64 to i32
  llvm.return %code : i32
}

// The same for a null pointer, which is the argument at this position or, if that is 0, the result.
llvm.func internal @mg.report_null(%error: !ptr, %argument: i64, %result: i64) -> i32 {
  %zero = arith.constant 0 : i64
  %null = llvm.mlir.zero : !ptr
  %wanted = llvm.icmp "ne" %error, %null : !ptr
  scf.if %wanted {
    %for_argument = llvm.mlir.addressof @mg.argument_format : !ptr
    %for_result = llvm.mlir.addressof @mg.result_format : !ptr
    %is_argument = arith.cmpi ne, %argument, %zero : i64
    %format = llvm.select %is_argument, %for_argument, %for_result : i1, !ptr
    %position = arith.select %is_argument, %argument, %result : i64
    llvm.call @mg.append(%error, %zero, %format, %position, %zero, %zero) : (!ptr, i64, !ptr, i64, i64, i64) -> ()
  }
  %wrong_argument = arith.constant 1 : i32
  llvm.return %wrong_argument : i32
}

llvm.func internal @mg.abort(%error: !ptr) {
  %standard_error = arith.constant 2 : i32
  %format = llvm.mlir.addressof @mg.abort_format : !ptr
  %0 = llvm.call @"\01dprintf"(%standard_error, %format, %error) vararg(!llvm.func<i32 (i32, ptr, ...)>)
    : (i32, !ptr, !ptr) -> i32
  llvm.call @"\01abort"() : () -> ()
  llvm.unreachable
}

llvm.func internal @mg.release(%descriptor: !ptr) {
  %allocated = llvm.load %descriptor : !ptr -> !ptr
  llvm.call @mgrt_release(%allocated) : (!ptr) -> ()
  llvm.return
}

llvm.func internal @mg.release_unranked(%result: !ptr) {
  %null = llvm.mlir.zero : !ptr
  %place = llvm.getelementptr %result[1] : (!ptr) -> !ptr, i64
  %descriptor = llvm.load %place : !ptr -> !ptr
  %held = llvm.icmp "ne" %descriptor, %null : !ptr
  scf.if %held {
    llvm.call @mg.release(%descriptor) : (!ptr) -> ()
    llvm.call @mgrt_release(%descriptor) : (!ptr) -> ()
  }
  llvm.return
}
