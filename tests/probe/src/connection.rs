//! A module that calls whatever method of its connection a task names.

use ansible_module_core::prelude::*;

/// Call a method of the persistent connection.
#[derive(ModuleArgs)]
#[module(name = "dial", check_mode, sandbox)]
pub struct Dial {
    /// The method.
    method: String,
    /// Its positional arguments.
    #[arg(default)]
    positional: Vec<Value>,
    /// Its keyword arguments.
    #[arg(default)]
    named: Dict,
    /// The depth of one more argument, of lists within lists.
    nested: Option<u32>,
    /// How to make the call.
    #[arg(default = How::Query)]
    how: How,
    /// Whether to make the call twice.
    #[arg(default = false)]
    again: bool,
    /// A secret.
    token: Option<Secret<String>>,
}

#[derive(Choices)]
enum How {
    Query,
    Run,
    Forget,
}

#[derive(ModuleOutput)]
pub struct Answer {
    /// What the method has returned.
    answer: Value,
}

impl Module for Dial {
    type Output = Answer;

    fn run(self, ctx: &mut Context) -> Result<Answer> {
        let device = ctx.connection()?;
        let mut call = device.call(&self.method);
        for value in self.positional {
            call = call.arg(value);
        }
        for (name, value) in &self.named {
            call = call.kwarg(name, value.clone());
        }
        if let Some(depth) = self.nested {
            let mut value = Value::Null;
            for _ in 0..depth {
                value = Value::List(vec![value]);
            }
            call = call.arg(value);
        }
        if self.again {
            call.query()?;
        }
        let answer = match self.how {
            How::Query => call.query()?,
            How::Run => ctx
                .change("call", |permit| call.run(permit))?
                .applied()
                .into(),
            How::Forget => ctx.change("call", |_| Ok(call)).map(|_| Value::Null)?,
        };
        Ok(Answer { answer })
    }
}
