//! The real and emulated machines on which compiled code has to give the same bits.

use std::env;

/// A way to build an executable and run it.
pub struct Machine {
    pub architecture: Architecture,
    /// The `--cpu` to compile for. Without one the code is portable.
    pub compiled_for: Option<&'static str>,
    /// The `-cpu` that qemu emulates. Without one the code runs natively.
    pub emulated: Option<&'static str>,
}

impl Machine {
    /// Every machine, or none if `MGCC_TEST_ON=jit` asks for a quick run.
    pub fn selected() -> Vec<Self> {
        use Architecture::{Aarch64, X86_64};
        match env::var("MGCC_TEST_ON").as_deref() {
            Ok("jit") => return Vec::new(),
            Ok("all") | Err(_) => {}
            Ok(other) => panic!("MGCC_TEST_ON is `{other}`, but can be only `jit` or `all`"),
        }
        [
            (Architecture::HOST, None, None),
            (X86_64, None, Some("Nehalem")),
            (X86_64, None, Some("Haswell")),
            (Aarch64, None, Some("cortex-a72")),
            (Aarch64, Some("neoverse-v1"), Some("max,sve256=on,pauth-impdef=on")),
            (Aarch64, Some("a64fx"), Some("a64fx")),
        ]
        .map(|(architecture, compiled_for, emulated)| Self { architecture, compiled_for, emulated })
        .into()
    }

    /// The flags that make `mgcc` compile for this machine.
    pub fn flags(&self) -> String {
        let cpu = self.compiled_for.map(|cpu| format!(" --cpu {cpu}")).unwrap_or_default();
        format!("--target {}{cpu}", self.architecture.name())
    }

    /// The words that go before an executable's path to run it on this machine.
    pub fn launcher(&self) -> String {
        self.emulated.map(|cpu| format!("{} -cpu {cpu}", self.architecture.emulator())).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    Aarch64,
}

impl Architecture {
    pub const HOST: Self = if cfg!(target_arch = "aarch64") { Self::Aarch64 } else { Self::X86_64 };

    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
        }
    }

    pub fn c_compiler(self) -> String {
        if self == Self::HOST { "cc".into() } else { format!("{}-linux-gnu-gcc", self.name()) }
    }

    /// qemu, told where this architecture's C library is.
    pub fn emulator(self) -> String {
        let name = self.name();
        let libraries = if self == Self::HOST { String::new() } else { format!(" -L /usr/{name}-linux-gnu") };
        format!("qemu-{name}{libraries}")
    }
}
