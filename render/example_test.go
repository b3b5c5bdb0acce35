package render_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"chat2048/engine"
	"chat2048/render"
)

func Example() {
	board, err := engine.BoardOf(
		256, 512, 128,
		16, 0, 128,
		2, 4, 256,
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(render.Text(board))
	fmt.Println(render.Emoji(board))

	// A Renderer remembers the tiles that it has drawn, so keep one for all pictures.
	renderer := render.New()
	picture, err := png.Decode(bytes.NewReader(renderer.Board(render.Dark, board)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.Bounds().Size())
	// Output:
	// 256 512 128
	//  16   . 128
	//   2   4 256
	// 🟨256 🟧512 🟨128
	// 🟦16  ▫️    🟨128
	// ⬜2   🟫4   🟨256
	// (496,496)
}
