//! The machine that code is generated for.

use std::sync::LazyLock;

use inkwell::targets::TargetMachine;

use super::{cpus, system};
use crate::diagnostic::{Result, nearest};
use crate::job::Isa;

/// An architecture, and either one CPU of it or all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    architecture: Architecture,
    pub(super) cpu: String,
    pub(super) features: String,
    isas: Vec<Isa>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Architecture {
    X86_64,
    Aarch64,
}

impl Target {
    /// The target that `--target` and `--cpu` name. The defaults are the host's architecture, and code that
    /// runs on any CPU of it.
    pub fn new(target: Option<&str>, cpu: Option<&str>) -> Result<Self> {
        let architecture = target.map_or(Ok(Architecture::HOST), Architecture::named)?;
        match cpu {
            None => Ok(Self::any_cpu(architecture)),
            Some("native") if architecture == Architecture::HOST => Ok(Self::host()),
            Some("native") => {
                Err(system(format!("the CPU `native` is this machine's, not an {}", architecture.name()))
                    .into())
            }
            Some(cpu) => Self::one_cpu(architecture, cpu),
        }
    }

    /// This machine's CPU, with every feature that it has.
    pub fn host() -> Self {
        // Asking the CPU takes a while in a virtual machine.
        static HOST: LazyLock<Target> = LazyLock::new(|| {
            let features = TargetMachine::get_host_cpu_features().to_string();
            let has = |wanted: &[&str]| wanted.iter().all(|name| features.split(',').any(|it| it == *name));
            let isa = match Architecture::HOST {
                Architecture::Aarch64 => Isa::Neon,
                _ if has(&["+avx512f", "+avx512bw", "+avx512cd", "+avx512dq", "+avx512vl"]) => Isa::Avx512,
                _ if has(&["+avx2", "+fma", "+bmi", "+bmi2", "+f16c", "+lzcnt", "+movbe"]) => Isa::Avx2,
                _ => Isa::Sse2,
            };
            let name = TargetMachine::get_host_cpu_name().to_string();
            let cpu = if cpus::all().any(|known| known == (&name, isa)) { name } else { isa.cpu().into() };
            Target { architecture: Architecture::HOST, cpu, features, isas: vec![isa] }
        });
        HOST.clone()
    }

    /// The same instructions, without an x86 CPU's model of their timing, which would only slow the scheduler.
    pub(super) fn untuned(&self) -> Self {
        let is_host = self.architecture == Architecture::X86_64 && !self.features.is_empty();
        Self { cpu: if is_host { self.isas[0].cpu().into() } else { self.cpu.clone() }, ..self.clone() }
    }

    fn any_cpu(architecture: Architecture) -> Self {
        let isas = architecture.isas();
        Self { architecture, cpu: isas[0].cpu().into(), features: String::new(), isas: isas.into() }
    }

    fn one_cpu(architecture: Architecture, cpu: &str) -> Result<Self> {
        let known = || cpus::all().filter(|(_, isa)| architecture.isas().contains(isa));
        if let Some((_, isa)) = known().find(|(name, _)| *name == cpu) {
            return Ok(Self { architecture, cpu: cpu.into(), features: String::new(), isas: vec![isa] });
        }
        let advice = if cpus::all().any(|(name, _)| name == cpu) {
            "it is a CPU of the other architecture, which `--target` chooses".into()
        } else if let Some(name) = nearest(cpu, known().map(|(name, _)| name)) {
            format!("did you mean `{name}`?")
        } else {
            format!("the {} CPUs are {}", architecture.name(), itertools::join(known().map(|it| it.0), ", "))
        };
        Err(system(format!("unknown CPU `{cpu}` for {}", architecture.name())).note(advice).into())
    }

    /// The instruction sets to generate kernels for.
    pub fn isas(&self) -> &[Isa] {
        &self.isas
    }

    pub fn triple(&self) -> String {
        format!("{}-unknown-linux-gnu", self.architecture.name())
    }

    pub(super) fn architecture(&self) -> Architecture {
        self.architecture
    }
}

/// Any CPU of the host's architecture.
impl Default for Target {
    fn default() -> Self {
        Self::any_cpu(Architecture::HOST)
    }
}

impl Architecture {
    pub const HOST: Self = if cfg!(target_arch = "aarch64") { Self::Aarch64 } else { Self::X86_64 };

    /// Reads an architecture's name, or a triple for Linux with glibc.
    fn named(target: &str) -> Result<Self> {
        let parts: Vec<_> = target.split('-').collect();
        let named = match parts[..] {
            ["x86", "64"] => "x86_64",
            [name]
            | [name, "linux"]
            | [name, _, "linux"]
            | [name, "linux", "gnu"]
            | [name, _, "linux", "gnu"] => name,
            _ => "",
        };
        match named {
            "x86_64" | "amd64" => Ok(Self::X86_64),
            "aarch64" | "arm64" => Ok(Self::Aarch64),
            _ => Err(system(format!("unknown target `{target}`"))
                .note("the targets are `x86_64`, `aarch64`, and their triples such as `aarch64-unknown-linux-gnu`")
                .into()),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
        }
    }

    fn isas(self) -> &'static [Isa] {
        match self {
            Self::X86_64 => &[Isa::Sse2, Isa::Avx2, Isa::Avx512],
            Self::Aarch64 => &[Isa::Neon],
        }
    }
}
