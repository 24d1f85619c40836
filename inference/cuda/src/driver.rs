//! The driver: one context, one stream, one allocation and one graph.
//!
//! Rust never holds a pointer into the GPU's memory, so a wrong address is a CUDA fault and no
//! undefined behaviour here.

use std::ffi::{CStr, CString};
use std::ptr;

use bytemuck::Pod;
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute, CUresult};
use ngari_transformer::Error;

use crate::arguments::Address;

const PTX: &str = include_str!("../kernels.ptx");

/// Each one's name, and the threads in a block of it.
macro_rules! kernels {
    ($($kernel:ident $name:literal $threads:literal,)+) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Kernel { $($kernel),+ }
        const KERNELS: &[(&CStr, u32)] = &[$(($name, $threads)),+];
    };
}

kernels! {
    Embed c"embed" 256,
    Matvec c"matvec" 256,
    Encode c"encode" 256,
    MatmulMany c"matmul_many" 128,
    MatmulFew c"matmul_few" 256,
    Turn c"turn" 32,
    AttendMany64 c"attend_many_64" 128,
    AttendMany128 c"attend_many_128" 128,
    AttendFew64 c"attend_few_64" 256,
    AttendFew128 c"attend_few_128" 256,
    Sample c"sample" 1024,
    Sweep c"sweep" 256,
}

/// Calls a function of the driver's, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        // SAFETY: `Gpu::open` found the library. Handles are the `Gpu`'s own, and pointers are to
        // values of the size that the driver's reference gives.
        match unsafe { sys::$function($($argument),*) } {
            CUresult::CUDA_SUCCESS => Ok(()),
            code => Err(Error::Device(format!("{} gave {code:?}", stringify!($function)))),
        }
    };
}

pub struct Gpu {
    pub name: String,
    /// It has no memory but the processor's, as on a Jetson.
    pub shares_memory: bool,
    pub(crate) multiprocessors: u32,
    device: sys::CUdevice,
    context: sys::CUcontext,
    stream: sys::CUstream,
    module: sys::CUmodule,
    functions: Vec<sys::CUfunction>,
    arena: Address,
    graph: sys::CUgraphExec,
}

// SAFETY: the driver's handles may be used from any thread that has made the context current.
unsafe impl Send for Gpu {}

impl Gpu {
    /// The first one, with the kernels loaded. The error says why there is none.
    pub fn open() -> Result<Self, Error> {
        // SAFETY: it runs the initialisers of NVIDIA's library, and nothing else.
        if !unsafe { sys::is_culib_present() } {
            return Err(Error::Device("NVIDIA's driver (libcuda) cannot be loaded".into()));
        }
        call!(cuInit(0))?;
        let (mut device, mut name, mut context) = (0, [0u8; 256], ptr::null_mut());
        call!(cuDeviceGet(&mut device, 0))?;
        call!(cuDeviceGetName(name.as_mut_ptr().cast(), 255, device))?;
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
        let attribute = |attribute| {
            let mut value = 0;
            call!(cuDeviceGetAttribute(&mut value, attribute, device)).map(|()| value as u32)
        };
        if attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? < 8 {
            return Err(Error::Device(format!("the {name} is older than compute capability 8.0")));
        }
        let shares_memory = attribute(Attribute::CU_DEVICE_ATTRIBUTE_INTEGRATED)? == 1;
        let multiprocessors = attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        call!(cuDevicePrimaryCtxRetain(&mut context, device))?;
        let mut gpu = Self {
            name: name.into(),
            shares_memory,
            multiprocessors,
            device,
            context,
            stream: ptr::null_mut(),
            module: ptr::null_mut(),
            functions: vec![ptr::null_mut(); KERNELS.len()],
            arena: 0,
            graph: ptr::null_mut(),
        };
        gpu.enter()?;
        call!(cuStreamCreate(&mut gpu.stream, sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32))?;
        let ptx = CString::new(PTX).unwrap_or_default();
        call!(cuModuleLoadData(&mut gpu.module, ptx.as_ptr().cast()))?;
        for (function, (name, _)) in gpu.functions.iter_mut().zip(KERNELS) {
            call!(cuModuleGetFunction(function, gpu.module, name.as_ptr()))?;
        }
        Ok(gpu)
    }

    /// Needed once on each thread.
    pub(crate) fn enter(&self) -> Result<(), Error> {
        call!(cuCtxSetCurrent(self.context))
    }

    pub fn free_bytes(&self) -> Result<usize, Error> {
        let (mut free, mut total) = (0, 0);
        self.enter()?;
        call!(cuMemGetInfo_v2(&mut free, &mut total)).map(|()| free)
    }

    /// Once, and zeroed. Not from a stream's pool, which on Jetson Linux 36 is reported to stop at
    /// a third of the memory.
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<Address, Error> {
        call!(cuMemAlloc_v2(&mut self.arena, bytes))?;
        call!(cuMemsetD8Async(self.arena, 0, bytes, self.stream)).map(|()| self.arena)
    }

    /// The driver has taken its copy of pageable memory by the time that it returns.
    pub(crate) fn write<T: Pod>(&self, to: Address, from: &[T]) -> Result<(), Error> {
        call!(cuMemcpyHtoDAsync_v2(to, from.as_ptr().cast(), size_of_val(from), self.stream))
    }

    /// Waits for all work before it.
    pub(crate) fn read<T: Pod>(&self, from: Address, to: &mut [T]) -> Result<(), Error> {
        let bytes = size_of_val(to);
        let copied = call!(cuMemcpyDtoHAsync_v2(to.as_mut_ptr().cast(), from, bytes, self.stream));
        copied.and(call!(cuStreamSynchronize(self.stream)))
    }

    /// `argument` is the kernel's own struct.
    pub(crate) fn launch<T: Pod>(
        &self,
        kernel: Kernel,
        (x, y): (u32, u32),
        shared_bytes: u32,
        mut argument: T,
    ) -> Result<(), Error> {
        let (function, (_, threads)) = (self.functions[kernel as usize], KERNELS[kernel as usize]);
        let mut all = [ptr::from_mut(&mut argument).cast()];
        let (all, none) = (all.as_mut_ptr(), ptr::null_mut());
        call!(cuLaunchKernel(
            function,
            x,
            y,
            1,
            threads,
            1,
            1,
            shared_bytes,
            self.stream,
            all,
            none
        ))
    }

    /// Until `keep_recording`, launches are noted and not run.
    pub(crate) fn record(&self) -> Result<(), Error> {
        let mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
        call!(cuStreamBeginCapture_v2(self.stream, mode))
    }

    pub(crate) fn keep_recording(&mut self) -> Result<(), Error> {
        let mut graph = ptr::null_mut();
        call!(cuStreamEndCapture(self.stream, &mut graph))?;
        let made = call!(cuGraphInstantiateWithFlags(&mut self.graph, graph, 0));
        made.and(call!(cuGraphDestroy(graph)))
    }

    pub(crate) fn replay(&self) -> Result<(), Error> {
        call!(cuGraphLaunch(self.graph, self.stream))
    }
}

impl Drop for Gpu {
    /// After a fault, each of these fails, and the process's end clears up.
    fn drop(&mut self) {
        let _ = self.enter().and(call!(cuStreamSynchronize(self.stream)));
        let _ = call!(cuGraphExecDestroy(self.graph));
        let _ = call!(cuMemFree_v2(self.arena));
        let _ = call!(cuModuleUnload(self.module));
        let _ = call!(cuStreamDestroy_v2(self.stream));
        let _ = call!(cuDevicePrimaryCtxRelease_v2(self.device));
    }
}
