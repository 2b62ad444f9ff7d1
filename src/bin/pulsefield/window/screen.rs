//! The window's surface, and putting egui's shapes on it.

use egui::epaint::ClippedPrimitive;
use egui::{TextureId, TexturesDelta};
use pulsefield::platform;
use pulsefield::{Error, Gpu, Result, adapter};
use wgpu::CurrentSurfaceTexture;

use super::state::Shown;
use super::worker::Picture;

/// Frames in a row that may fail before the surface is given up.
const MAX_FAILURES: u32 = 100;

/// What frames are shown on: a window, or a page's canvas.
pub(super) trait Target {
    fn surface(&self) -> wgpu::SurfaceTarget<'static>;
    /// Its width and height.
    fn pixels(&self) -> [u32; 2];
    fn before_presenting(&self) {}
}

pub(super) struct Screen {
    target: Box<dyn Target>,
    gpu: Gpu,
    /// `None` only between losing one and making the next: a window may have one at a time.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    failures: u32,
    renderer: egui_wgpu::Renderer,
    /// What egui calls the picture of the field, and the minimap.
    pictures: [Option<TextureId>; 2],
}

impl Screen {
    /// Opens the best adapter that can draw on this target.
    pub fn new(target: impl Target + 'static, adapter_name: Option<&str>) -> Result<Self> {
        let surface = create_surface(&target)?;
        let gpu = Gpu::on(adapter::choose(adapter_name, Some(&surface))?)?;
        let unfit = || Error::run(format!("{} cannot draw on this display", gpu.name()));
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unfit)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = egui_wgpu::preferred_framebuffer_format(&formats).map_err(|_| unfit())?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // Dithering would change the field's colours.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        let surface = Some(surface);
        Ok(Self {
            target: Box::new(target),
            gpu,
            surface,
            config,
            configured: false,
            failures: 0,
            renderer,
            pictures: [None; 2],
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Lets egui draw the field's picture or the minimap. Each keeps its name when its texture is replaced.
    pub fn adopt(&mut self, Picture { texture, shot, preview }: Picture, is_minimap: bool) -> Shown {
        let (device, filter) = (&self.gpu.device, wgpu::FilterMode::Nearest);
        let name = &mut self.pictures[usize::from(is_minimap)];
        if let Some(name) = *name {
            self.renderer.update_egui_texture_from_wgpu_texture(device, &texture, filter, name);
        }
        let texture =
            *name.get_or_insert_with(|| self.renderer.register_native_texture(device, &texture, filter));
        Shown { texture, shot, preview }
    }

    /// Shows a frame. False if the surface could not take it, and it is worth trying again soon.
    pub fn present(
        &mut self,
        shapes: &[ClippedPrimitive],
        mut textures: TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<bool> {
        let (changed, freed) = (std::mem::take(&mut textures.set), std::mem::take(&mut textures.free));
        // egui's renderer panics on a lost device.
        self.gpu.check()?;
        for (id, deltas) in changed {
            for delta in &deltas {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
            }
        }
        let frame = self.acquire()?;
        let shown = frame.map(|frame| self.draw(frame, shapes, pixels_per_point)).is_some();
        freed.iter().for_each(|id| self.renderer.free_texture(id));
        self.gpu.check().map(|()| shown)
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(create_surface(&*self.target)?),
        };
        let ([width, height], most) =
            (self.target.pixels(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = (width.clamp(1, most), height.clamp(1, most));
        if !self.configured || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.gpu.without_submissions(|| surface.configure(&self.gpu.device, &self.config));
            let failure = platform::block_on(scope.pop());
            self.configured =
                failure.inspect(|cause| log::warn!("cannot configure the window: {cause}")).is_none();
            // A lack of memory or a lost device is no validation error, and leaves the surface unusable.
            self.gpu.check()?;
        }
        match self.configured.then(|| surface.get_current_texture()) {
            Some(CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) => {
                self.failures = 0;
                return Ok(Some(frame));
            }
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) => return Ok(None),
            Some(CurrentSurfaceTexture::Lost) => self.surface = None,
            Some(CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation) | None => {}
        }
        self.configured = false;
        self.failures += 1;
        if self.failures > MAX_FAILURES {
            return Err(Error::run("the window's surface was lost, and could not be made again"));
        }
        Ok(None)
    }

    fn draw(&mut self, frame: wgpu::SurfaceTexture, shapes: &[ClippedPrimitive], pixels_per_point: f32) {
        let Gpu { device, queue, .. } = &self.gpu;
        let size_in_pixels = [self.config.width, self.config.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let mut encoder = self.gpu.encoder();
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("window"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.target.before_presenting();
        queue.present(frame);
    }
}

fn create_surface(target: &dyn Target) -> Result<wgpu::Surface<'static>> {
    adapter::instance()
        .create_surface(target.surface())
        .map_err(|cause| Error::run(format!("cannot draw on the window: {cause}")))
}
