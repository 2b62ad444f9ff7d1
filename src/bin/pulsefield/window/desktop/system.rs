//! The window system's clipboard, file dialog and full screen.

#![expect(clippy::disallowed_methods, reason = "it is the desktop's side of the window")]

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::thread;

use winit::event_loop::EventLoopProxy;
#[cfg(target_os = "linux")]
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window};

use crate::window::forms::Purpose;
use crate::window::screen::Target;
use crate::window::workbench::Shell;

/// Why another thread wakes the window.
pub(super) enum Wake {
    Reports,
    /// The system's file dialog has closed.
    Browsed(Purpose, Option<PathBuf>),
}

pub(super) struct System {
    pub egui: egui_winit::State,
    pub window: Arc<Window>,
    pub quitting: bool,
    proxy: EventLoopProxy<Wake>,
    /// The text that we offer on X11 ourselves, for as long as nothing else is copied.
    offered: Option<Weak<str>>,
}

impl System {
    pub fn new(window: Arc<Window>, proxy: EventLoopProxy<Wake>, max_texture_side: u32) -> Self {
        let egui = egui_winit::State::new(
            egui::Context::default(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(max_texture_side as usize),
        );
        Self { egui, window, quitting: false, proxy, offered: None }
    }
}

/// egui's clipboard hands its text to the desktop's clipboard manager as it closes, so that it outlives the program.
impl Drop for System {
    fn drop(&mut self) {
        if let Some(text) = self.offered.as_ref().and_then(Weak::upgrade) {
            self.egui.set_clipboard_text(text.to_string());
        }
    }
}

impl Target for Arc<Window> {
    fn surface(&self) -> wgpu::SurfaceTarget<'static> {
        self.clone().into()
    }

    fn pixels(&self) -> [u32; 2] {
        self.inner_size().into()
    }

    fn before_presenting(&self) {
        self.pre_present_notify();
    }
}

impl Shell for System {
    fn clipboard(&mut self) -> Option<String> {
        self.egui.clipboard_text()
    }

    fn set_clipboard(&mut self, text: String) {
        #[cfg(target_os = "linux")]
        if self
            .window
            .window_handle()
            .is_ok_and(|handle| !matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
        {
            let shared = Arc::from(text.as_str());
            self.offered = Some(Arc::downgrade(&shared));
            match super::x11_selection::offer(shared) {
                Ok(()) => return,
                Err(cause) => log::warn!("the clipboard will offer only UTF-8: {cause}"),
            }
        }
        self.egui.set_clipboard_text(text);
    }

    fn browse(&mut self, purpose: Purpose, start: &Path) {
        let start = std::path::absolute(Path::new(".").join(start)).unwrap_or_else(|_| start.into());
        let mut dialog = rfd::AsyncFileDialog::new().set_parent(&self.window);
        dialog = match (start.parent(), start.file_name()) {
            (Some(folder), Some(name)) if !start.is_dir() => {
                dialog.set_directory(folder).set_file_name(name.to_string_lossy())
            }
            _ => dialog.set_directory(&start),
        };
        // Some systems let only this thread open a dialog, but any may wait for it.
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> =
            if purpose.writes() { Box::pin(dialog.save_file()) } else { Box::pin(dialog.pick_file()) };
        let proxy = self.proxy.clone();
        thread::spawn(move || {
            let path = pollster::block_on(answer).map(|file| file.path().to_owned());
            proxy.send_event(Wake::Browsed(purpose, path)).ok();
        });
    }

    fn toggle_fullscreen(&mut self) {
        self.window
            .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    fn quit(&mut self) {
        self.quitting = true;
    }
}
