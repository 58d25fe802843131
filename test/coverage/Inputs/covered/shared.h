inline int twice(int X) { return X < 0 ? 0 : 2 * X; }
inline int neverInlined(int X) { return X + 1; }
template <typename T> T larger(T A, T B) { return A > B ? A : B; }
int decide(int A, int B, int C);
