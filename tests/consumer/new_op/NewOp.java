import dev.skiff.Ops;
import dev.skiff.Tensor;

final class NewOp {
  public static void main(String[] args) {
    Tensor x = Tensor.of(new float[] {-6, 0, 2}, 3);
    System.out.println(Ops.softClip(x, new Ops.SoftClipOptions().limit(2)).toFloatArray()[0]);
  }
}
