import dev.skiff.DataType;
import dev.skiff.Tensor;

/** Asks for a card that no machine has. The error tells how far Skiff got. */
public final class AskForGpu {
  public static void main(String[] args) {
    Tensor.allocate(DataType.FLOAT32, 1).copyTo("cuda:99");
  }
}
