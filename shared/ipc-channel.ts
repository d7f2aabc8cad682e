import * as z from 'zod';

/** A channel: the schema of its payload, and the type of its result, which exists for the compiler only. */
export function request<Result = void>() {
  return <Shape extends z.ZodRawShape>(shape: Shape) =>
    ({ payload: z.object(shape) }) as { payload: z.ZodObject<Shape>; result: Result };
}

export const id = z.string().min(1).max(2_000);
export const project = { projectId: id };
