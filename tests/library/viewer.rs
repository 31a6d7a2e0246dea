//! Picture files as a viewer shows them.

use std::io::Cursor;

pub type Colour = [u8; 3];

/// The rows of a PNG.
pub fn png_rows(bytes: &[u8]) -> Vec<Vec<Colour>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut channels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut channels).unwrap().width as usize;
    channels.as_chunks().0.chunks(width).map(<[_]>::to_vec).collect()
}

/// The rows on the screen after each frame of a GIF has been laid over those before it.
pub fn gif_frames(bytes: &[u8]) -> Vec<Vec<Vec<Colour>>> {
    let decoder = gif::Decoder::new(bytes).unwrap();
    let table = decoder.global_palette().unwrap().as_chunks().0.to_vec();
    let mut screen = vec![vec![None; decoder.width().into()]; decoder.height().into()];
    let show = |frame: gif::Frame| {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &number) in frame.buffer.iter().enumerate() {
            if Some(number) != frame.transparent {
                screen[top + at / width][left + at % width] = Some(table[usize::from(number)]);
            }
        }
        screen.iter().map(|row| row.iter().map(|pixel| pixel.unwrap()).collect()).collect()
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}
