//! A rule's icons as one texture, in the form that `shaders/render/close.wgsl` reads.

use wgpu::{TextureFormat, TextureView};

use super::context::Context;
use super::text::LABELS_ACROSS;
use crate::colour::Rgb;
use crate::colour::space::{from_light, to_light};
use crate::error::Result;
use crate::rule::Rule;
use crate::rule::golly::IconSet;

/// All that the texture is made from.
#[derive(PartialEq)]
struct Basis {
    rule: Rule,
    side: usize,
    ground: Rgb,
    keeps_colours: bool,
}

/// The icons as they were last drawn.
#[derive(Default)]
pub(super) struct IconAtlas(Option<(Basis, TextureView)>);

impl IconAtlas {
    pub fn texture(&mut self, context: &Context, icons: &IconSet) -> Result<TextureView> {
        let (rule, side, ground) = (context.scene.rule, icons.side, context.shades.ground());
        let keeps_colours = !icons.is_grey && context.look.palette.keeps_rules_colours();
        let basis = Basis { rule: rule.clone(), side, ground, keeps_colours };
        if let Some((_, texture)) = self.0.as_ref().filter(|(held, _)| *held == basis) {
            return Ok(texture.clone());
        }
        let texel = |pixel: Rgb| {
            // Under another palette, a coloured icon gives only its shape.
            let share = if keeps_colours { 0 } else { pixel.into_iter().max().unwrap_or(0) };
            let [red, green, blue] = match keeps_colours && pixel != [0; 3] {
                true => pixel,
                false => from_light(to_light(ground).map(|part| part * f32::from(u8::MAX - share) / 255.0)),
            };
            [red, green, blue, share]
        };
        let (across, width) = (LABELS_ACROSS as usize, LABELS_ACROSS as usize * side);
        let mut texels = vec![[0; 4]; width * width];
        for state in 1..rule.state_count() {
            let corner = state / across * side * width + state % across * side;
            for (index, &pixel) in icons.of(state as u8).iter().enumerate() {
                texels[corner + index / side * width + index % side] = texel(pixel);
            }
        }
        let texture = context.commands.gpu.texture_with(
            "icons",
            width as u32,
            TextureFormat::Rgba8UnormSrgb,
            &texels,
        )?;
        Ok(self.0.insert((basis, texture)).1.clone())
    }
}
