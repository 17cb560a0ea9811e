"""An Arm NN application in Python: runs the layers input, relu and output ten times."""

import numpy
import pyarmnn as armnn


def build() -> armnn.INetwork:
    relu = armnn.ActivationDescriptor()
    relu.m_Function = armnn.ActivationFunction_ReLu
    network = armnn.INetwork()
    layers = [
        network.AddInputLayer(0, "input"),
        network.AddActivationLayer(relu, "relu"),
        network.AddOutputLayer(0, "output"),
    ]
    info = armnn.TensorInfo(armnn.TensorShape((1, 4)), armnn.DataType_Float32)
    for source, target in zip(layers, layers[1:]):
        source.GetOutputSlot(0).SetTensorInfo(info)
        source.GetOutputSlot(0).Connect(target.GetInputSlot(0))
    return network


def main() -> None:
    runtime = armnn.IRuntime(armnn.CreationOptions())
    optimized, _ = armnn.Optimize(
        build(), [armnn.BackendId("CpuRef")], runtime.GetDeviceSpec(), armnn.OptimizerOptions()
    )
    network, _ = runtime.LoadNetwork(optimized)
    values = numpy.array([-1, 2, -3, 4], dtype=numpy.float32)
    inputs = armnn.make_input_tensors([(0, runtime.GetInputTensorInfo(network, 0))], [values])
    outputs = armnn.make_output_tensors([(0, runtime.GetOutputTensorInfo(network, 0))])
    for _ in range(10):
        runtime.EnqueueWorkload(network, inputs, outputs)
    assert armnn.workload_tensors_to_ndarray(outputs)[0].tolist() == [[0, 2, 0, 4]]
    print("finished")


main()
