//! The network as a plain burn module. It does all inference, and defines the loss.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor, TensorData, activation};

use super::topology::{L2_PENALTY, Output, Topology};

/// A multilayer perceptron.
#[derive(Module, Debug)]
pub(super) struct Mlp {
    layers: Vec<Linear>,
}

impl Mlp {
    /// `parameters` are laid out as `topology` says.
    pub(super) fn new(topology: &Topology, parameters: &[f32], device: &Device) -> Self {
        let layers = topology.layers.iter().map(|layer| Linear {
            weight: Param::from_tensor(matrix(&parameters[layer.weights()], layer.units, device)),
            bias: Some(Param::from_tensor(vector(
                parameters[layer.biases()].to_vec(),
                device,
            ))),
        });
        Self {
            layers: layers.collect(),
        }
    }

    /// The last layer's values for each row of `inputs`, before any sigmoid or softmax.
    pub(super) fn forward(&self, inputs: Tensor<2>) -> Tensor<2> {
        let mut values = inputs;
        for (depth, layer) in self.layers.iter().enumerate() {
            if depth > 0 {
                values = activation::relu(values);
            }
            values = layer.forward(values);
        }
        values
    }

    /// The mean loss of a minibatch, with the penalty on weights as scikit-learn adds it.
    pub(super) fn loss(&self, inputs: Tensor<2>, targets: &[f32], output: Output) -> Tensor<1> {
        let device = inputs.device();
        let values = self.forward(inputs);
        let mut loss = match output {
            Output::Linear => (values - matrix(targets, 1, &device)).square().sum() / 2.0,
            Output::Logistic => {
                // ln(1 + e^v) − v·y, in a form that cannot overflow.
                let softplus = -activation::log_sigmoid(-values.clone());
                (softplus - values * matrix(targets, 1, &device)).sum()
            }
            Output::Softmax(classes) => {
                let mut one_hot = vec![0.0; targets.len() * classes];
                for (row, &class) in targets.iter().enumerate() {
                    one_hot[row * classes + class as usize] = 1.0;
                }
                -(activation::log_softmax(values, 1) * matrix(&one_hot, classes, &device)).sum()
            }
        };
        for layer in &self.layers {
            loss = loss + layer.weight.val().square().sum() * (L2_PENALTY / 2.0);
        }
        loss / targets.len() as f32
    }

    /// The loss's gradient, laid out as the parameters are.
    #[cfg(test)]
    pub(super) fn gradient_of(&self, loss: &Tensor<1>) -> Vec<f32> {
        let gradients = loss.backward();
        let mut flat = Vec::new();
        for layer in &self.layers {
            let bias = layer.bias.as_ref().unwrap();
            flat.extend(floats(&layer.weight.grad(&gradients).unwrap().into_data()));
            flat.extend(floats(&bias.grad(&gradients).unwrap().into_data()));
        }
        flat
    }
}

pub(super) fn vector(values: Vec<f32>, device: &Device) -> Tensor<1> {
    let length = values.len();
    Tensor::from_data(TensorData::new(values, [length]), device)
}

pub(super) fn matrix(values: &[f32], width: usize, device: &Device) -> Tensor<2> {
    Tensor::from_data(
        TensorData::new(values.to_vec(), [values.len() / width, width]),
        device,
    )
}

pub(super) fn floats(data: &TensorData) -> &[f32] {
    data.as_slice().expect("the tensors hold f32")
}
